package io.weft;

import static java.util.Objects.requireNonNull;

import io.weft.function.Function;
import io.weft.function.Function2;
import io.weft.function.PairFunction;
import io.weft.function.SerializableComparator;
import io.weft.plan.Aggregator;
import io.weft.plan.KeyOrder;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of keys and values.
 *
 * <p>Keys are grouped by {@code equals}, alike in every JVM, and arrays by their content at any
 * depth. A key whose class has no {@code equals}, or whose {@code hashCode} differs between JVMs,
 * fails the job. A function that merges values may keep or change the objects that it is given.
 *
 * <p>Where no partitioner or number of partitions is given, the result keeps the partitioner of an
 * input that has one, and else has as many partitions as the input with the most.
 */
public final class PairRdd<K extends @Nullable Object, V extends @Nullable Object>
    extends Rdd<Pair<K, V>> {
  private PairRdd(WeftContext context, Node node) {
    super(context, node);
  }

  /** Returns the same dataset, with the operators for pairs. */
  public static <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> fromRdd(
      Rdd<Pair<K, V>> pairs) {
    return new PairRdd<>(pairs.context(), pairs.node());
  }

  @Override
  public PairRdd<K, V> filter(Function<Pair<K, V>, Boolean> predicate) {
    return fromRdd(super.filter(predicate));
  }

  @Override
  public PairRdd<K, V> distinct() {
    return fromRdd(super.distinct());
  }

  @Override
  public PairRdd<K, V> distinct(int partitions) {
    return fromRdd(super.distinct(partitions));
  }

  @Override
  public PairRdd<K, V> cache() {
    return fromRdd(super.cache());
  }

  /** Returns the key of each pair. */
  public Rdd<K> keys() {
    return map(Pair::key);
  }

  /** Returns the value of each pair. */
  public Rdd<V> values() {
    return map(Pair::value);
  }

  /** Returns each key with what {@code function} makes of its value. The partitioner is kept. */
  public <R extends @Nullable Object> PairRdd<K, R> mapValues(Function<V, R> function) {
    PairFunction<Pair<K, V>, K, R> onPair =
        pair -> Pair.of(pair.key(), function.call(pair.value()));
    return fromRdd(then(new Operator.Transform(onPair), true));
  }

  /** Merges the values of each key with an associative function. */
  public PairRdd<K, V> reduceByKey(Function2<V, V, V> function) {
    return reduceByKey(defaultPartitioner(this), function);
  }

  /** Like {@link #reduceByKey(Function2)}, into the given number of partitions. */
  public PairRdd<K, V> reduceByKey(Function2<V, V, V> function, int partitions) {
    return reduceByKey(new HashPartitioner(partitions), function);
  }

  /** Like {@link #reduceByKey(Function2)}, into the partitions of {@code partitioner}. */
  public PairRdd<K, V> reduceByKey(Partitioner partitioner, Function2<V, V, V> function) {
    return combine(Aggregator.reducing(function), partitioner);
  }

  /**
   * Merges the values of each key into a combiner of another type.
   *
   * @param create starts a combiner from one value
   * @param mergeValue adds a value to a combiner
   * @param mergeCombiners merges two combiners of one key
   */
  public <C extends @Nullable Object> PairRdd<K, C> combineByKey(
      Function<V, C> create, Function2<C, V, C> mergeValue, Function2<C, C, C> mergeCombiners) {
    return combineByKey(create, mergeValue, mergeCombiners, defaultPartitioner(this));
  }

  /** Like {@link #combineByKey(Function, Function2, Function2)}, into so many partitions. */
  public <C extends @Nullable Object> PairRdd<K, C> combineByKey(
      Function<V, C> create,
      Function2<C, V, C> mergeValue,
      Function2<C, C, C> mergeCombiners,
      int partitions) {
    return combineByKey(create, mergeValue, mergeCombiners, new HashPartitioner(partitions));
  }

  /** Like {@link #combineByKey(Function, Function2, Function2)}, with the given partitioner. */
  public <C extends @Nullable Object> PairRdd<K, C> combineByKey(
      Function<V, C> create,
      Function2<C, V, C> mergeValue,
      Function2<C, C, C> mergeCombiners,
      Partitioner partitioner) {
    return combine(new Aggregator(create, mergeValue, mergeCombiners), partitioner);
  }

  /**
   * Returns each key with its values, in the order in which this dataset has them. A group need not
   * fit in memory. It can be walked again and again, and each walk gives fresh objects.
   */
  public PairRdd<K, Iterable<V>> groupByKey() {
    return groupByKey(defaultPartitioner(this));
  }

  /** Like {@link #groupByKey()}, into the given number of partitions. */
  public PairRdd<K, Iterable<V>> groupByKey(int partitions) {
    return groupByKey(new HashPartitioner(partitions));
  }

  /** Like {@link #groupByKey()}, into the partitions of {@code partitioner}. */
  public PairRdd<K, Iterable<V>> groupByKey(Partitioner partitioner) {
    return byKey(new Operator.GroupByKey(), partitioner, this);
  }

  /** Returns (key, (value, other value)) for each two pairs that have the same key. */
  public <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(PairRdd<K, W> other) {
    return join(other, defaultPartitioner(this, other));
  }

  /** Like {@link #join(PairRdd)}, into the given number of partitions. */
  public <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(
      PairRdd<K, W> other, int partitions) {
    return join(other, new HashPartitioner(partitions));
  }

  /** Like {@link #join(PairRdd)}, into the partitions of {@code partitioner}. */
  public <W extends @Nullable Object> PairRdd<K, Pair<V, W>> join(
      PairRdd<K, W> other, Partitioner partitioner) {
    return byKey(new Operator.Join(false, false), partitioner, this, other);
  }

  /**
   * Sorts the pairs by the natural order of their keys, null first, within and across partitions.
   * Pairs with equal keys keep their order.
   */
  public PairRdd<K, V> sortByKey() {
    return sortByKey(true);
  }

  /** Like {@link #sortByKey()}, in either direction. */
  public PairRdd<K, V> sortByKey(boolean ascending) {
    return sortByKey(ascending, Math.max(getNumPartitions(), 1));
  }

  /** Like {@link #sortByKey()}, in either direction and into the given number of partitions. */
  public PairRdd<K, V> sortByKey(boolean ascending, int partitions) {
    return sort(new KeyOrder(null, ascending), partitions);
  }

  /** Like {@link #sortByKey()}, in the order of a comparator that is Serializable. */
  public PairRdd<K, V> sortByKey(Comparator<K> comparator) {
    return sortByKey(comparator, true);
  }

  /** Like {@link #sortByKey(Comparator)}, in either direction. */
  public PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending) {
    return sortByKey(comparator, ascending, Math.max(getNumPartitions(), 1));
  }

  /** Like {@link #sortByKey(Comparator)}, in either direction and into so many partitions. */
  public PairRdd<K, V> sortByKey(Comparator<K> comparator, boolean ascending, int partitions) {
    return sort(new KeyOrder(requireNonNull(comparator), ascending), partitions);
  }

  /** Like {@link #sortByKey(Comparator)}, for a lambda. */
  public PairRdd<K, V> sortByKey(SerializableComparator<K> comparator) {
    return sortByKey((Comparator<K>) comparator);
  }

  /** Like {@link #sortByKey(Comparator, boolean)}, for a lambda. */
  public PairRdd<K, V> sortByKey(SerializableComparator<K> comparator, boolean ascending) {
    return sortByKey((Comparator<K>) comparator, ascending);
  }

  /** Like {@link #sortByKey(Comparator, boolean, int)}, for a lambda. */
  public PairRdd<K, V> sortByKey(
      SerializableComparator<K> comparator, boolean ascending, int partitions) {
    return sortByKey((Comparator<K>) comparator, ascending, partitions);
  }

  private PairRdd<K, V> sort(KeyOrder order, int partitions) {
    Partitioner ranges = new RangePartitioner(partitions, this, order);
    Node shuffle = node().then(new Operator.WriteShuffle(ranges, null, false));
    return partitioned(new Operator.Sort(order), List.of(shuffle), ranges);
  }

  private <C extends @Nullable Object> PairRdd<K, C> combine(
      Aggregator aggregator, Partitioner partitioner) {
    Node input =
        node().shuffledUnlessPartitioned(new Operator.WriteShuffle(partitioner, aggregator, true));
    Operator combine =
        new Operator.Combine(input.isShuffle() ? aggregator.ofCombiners() : aggregator);
    return partitioned(combine, List.of(input), partitioner);
  }

  /** Brings the equal keys of all {@code inputs} together, and applies {@code operator} to them. */
  private <R extends @Nullable Object> PairRdd<K, R> byKey(
      Operator operator, Partitioner partitioner, Rdd<?>... inputs) {
    Operator.WriteShuffle write = new Operator.WriteShuffle(partitioner, null, true);
    List<Node> nodes = new ArrayList<>();
    for (Rdd<?> input : inputs) {
      nodes.add(input.node().shuffledUnlessPartitioned(write));
    }
    return partitioned(operator, nodes, partitioner);
  }

  private <R extends @Nullable Object> PairRdd<K, R> partitioned(
      Operator operator, List<Node> inputs, Partitioner partitioner) {
    return new PairRdd<>(context(), Node.partitioned(operator, inputs, partitioner));
  }

  /** Keeps an input's partitioner, unless it would squeeze another into a tenth of its width. */
  private static Partitioner defaultPartitioner(Rdd<?>... inputs) {
    int widest = Arrays.stream(inputs).mapToInt(Rdd::getNumPartitions).reduce(1, Math::max);
    return Arrays.stream(inputs)
        .flatMap(input -> input.partitioner().stream())
        .max(Comparator.comparingInt(Partitioner::numPartitions))
        .filter(existing -> existing.numPartitions() * 10L > widest)
        .orElseGet(() -> new HashPartitioner(widest));
  }
}
