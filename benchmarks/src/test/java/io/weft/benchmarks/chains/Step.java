package io.weft.benchmarks.chains;

import io.weft.Pair;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An operator with its arguments, and the user functions that every interpreter passes to it. Each
 * operator takes the arguments that it has a use for.
 *
 * @param inputs the numbers of three earlier steps
 * @param inOrder whether shuffles must deliver the inputs' records in the model's order
 */
record Step(
    Operator operator,
    List<Integer> inputs,
    Placement placement,
    int partitions,
    Ordering ordering,
    boolean ascending,
    boolean inOrder,
    int size,
    int salt,
    Pool keys,
    Pool values)
    implements Serializable {

  <D> D input(int position, List<D> datasets) {
    return datasets.get(inputs.get(position));
  }

  List<Pair<Object, Object>> source() {
    return IntStream.range(0, size)
        .mapToObj(i -> Pair.of(keys.pick(hash(i)), values.pick(hash(~i))))
        .toList();
  }

  Pair<Object, Object> rekey(Object key, Object value) {
    return Pair.of(keys.pick(hash(Pair.of(key, value))), value);
  }

  Object revalue(Object value) {
    return values.pick(hash(value));
  }

  boolean keeps(Object key, Object value) {
    return hash(Pair.of(key, value)) % 4 != 0;
  }

  /** Returns up to three values. */
  List<Object> expand(Object value) {
    long hash = hash(value);
    return IntStream.range(0, (int) (hash & 3)).mapToObj(i -> values.pick(hash + i)).toList();
  }

  List<Pair<Object, Object>> expand(Object key, Object value) {
    return expand(Pair.of(key, value)).stream().map(each -> rekey(key, each)).toList();
  }

  /** Returns a number of the step's one class, so small that sums of doubles are exact. */
  Object number(Object value) {
    int number = (int) (hash(value) % 1000);
    return List.<Object>of(number, (long) number, (double) number).get(salt % 3);
  }

  static Object sum(Object a, Object b) {
    if (a instanceof Integer number) {
      return number + (Integer) b;
    } else if (a instanceof Long number) {
      return number + (Long) b;
    }
    return (Double) a + (Double) b;
  }

  static Object least(Object a, Object b) {
    return Ordering.BY_TEXT.compare(a, b) <= 0 ? a : b;
  }

  /** Returns a sort key that ties only equal rows, and scatters the rows of one key. */
  Object rank(Object row) {
    return hash(row) % 100 + Values.text(row);
  }

  Digest zero() {
    return new Digest(inOrder);
  }

  Digest start(Object value) {
    return zero().add(value);
  }

  Object digest(Iterable<?> group) {
    return Digest.of(group, inOrder);
  }

  Object digestAll(List<Iterable<Object>> groups) {
    return Digest.of(groups.stream().map(this::digest).toList(), true);
  }

  /** Returns the order of values, which has ties only where it is known how they are settled. */
  Ordering valueOrdering() {
    return ordering == Ordering.COARSE && !inOrder ? Ordering.BY_TEXT : ordering;
  }

  /** Returns what stands for {@code value} in {@link #valueOrdering}. */
  Object sortable(Object value) {
    return ordering == Ordering.NATURAL && value != null ? Values.text(value) : value;
  }

  /** Returns how many values of each key are the top ones. */
  int limit() {
    return salt % 5;
  }

  private long hash(Object value) {
    return Values.hash(Pair.of(salt, value));
  }
}
