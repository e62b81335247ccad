package io.weft.benchmarks.chains;

import io.weft.Pair;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An action with its arguments.
 *
 * @param ordered whether the dataset must have its records in the model's order
 * @param mergesInOrder whether reductions must see them in that order too
 */
record Query(Action action, int count, Pool keys, long seed, boolean ordered, boolean mergesInOrder)
    implements Serializable {

  /** Returns the texts of {@code records}, sorted unless their order is promised. */
  List<String> lines(List<?> records) {
    Stream<String> lines = records.stream().map(Values::text);
    return (ordered ? lines : lines.sorted()).toList();
  }

  static List<String> entries(Map<?, ?> map) {
    return map.entrySet().stream()
        .map(entry -> Values.text(Pair.of(entry.getKey(), entry.getValue())))
        .sorted()
        .toList();
  }

  /** Returns the order of records, which has ties only where it is known how they are settled. */
  Ordering ordering() {
    return mergesInOrder ? Ordering.COARSE : Ordering.BY_TEXT;
  }

  Object key() {
    return keys.pick(seed);
  }

  Digest zero() {
    return new Digest(mergesInOrder);
  }

  int depth() {
    return count % 3 + 1;
  }

  static double number(Object record) {
    return (double) (Values.hash(record) % 1000);
  }
}
