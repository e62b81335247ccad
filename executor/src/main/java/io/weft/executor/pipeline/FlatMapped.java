package io.weft.executor.pipeline;

import static java.util.Objects.requireNonNull;

import io.weft.codec.Erased;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The records of the iterators that a function returns for each record. */
public final class FlatMapped implements Records {
  /** One record can give any number, so a kill is looked for once in this many. */
  private static final int KILL_CHECK_MASK = (1 << 16) - 1;

  private final Records input;
  private final Call call;
  private Iterator<?> current = Collections.emptyIterator();
  private int given;

  public FlatMapped(Records input, Call call) {
    this.input = input;
    this.call = call;
  }

  @Override
  public @Nullable Object next() {
    Object result = take(current);
    while (Records.isEnd(result)) {
      current = Collections.emptyIterator();
      Object record = input.next();
      if (Records.isEnd(record)) {
        return END;
      }
      current = expand(record);
      result = take(current);
    }
    return result;
  }

  @Override
  public void drainTo(Sink sink) {
    push(current, sink);
    current = Collections.emptyIterator();
    input.drainTo(record -> push(expand(record), sink));
  }

  private void push(Iterator<?> results, Sink sink) {
    for (Object result = take(results); !Records.isEnd(result); result = take(results)) {
      sink.accept(result);
    }
  }

  private Iterator<?> expand(@Nullable Object record) {
    try {
      Object results = call.function().call(Erased.cast(record));
      return (Iterator<?>) requireNonNull(results, "The function returned null, not an iterator");
    } catch (Exception e) {
      throw call.failed(e);
    }
  }

  private @Nullable Object take(Iterator<?> results) {
    if ((++given & KILL_CHECK_MASK) == 0) {
      call.task().checkAlive();
    }
    try {
      return results.hasNext() ? results.next() : END;
    } catch (RuntimeException e) {
      throw call.failed(e);
    }
  }
}
