package io.weft.benchmarks.chains;

import java.util.Iterator;
import java.util.function.Function;

/** Views that hold no record, since the function before them may reuse it. */
final class Iterators {
  private Iterators() {}

  static <T, R> Iterator<R> map(Iterator<T> records, Function<T, R> function) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return records.hasNext();
      }

      @Override
      public R next() {
        return function.apply(records.next());
      }
    };
  }

  static <T> Iterator<T> concat(Iterator<T> first, Iterator<T> second) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return first.hasNext() || second.hasNext();
      }

      @Override
      public T next() {
        return first.hasNext() ? first.next() : second.next();
      }
    };
  }
}
