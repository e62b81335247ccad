package io.weft;

import io.weft.function.Function;
import io.weft.plan.Aggregator;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds keyed operators, with a shuffle before each input that is not partitioned for them. */
final class Shuffles {
  private Shuffles() {}

  /** Keeps an input's partitioner, unless it would squeeze another into a tenth of its width. */
  static Partitioner defaultPartitioner(Rdd<?>... inputs) {
    int widest = Arrays.stream(inputs).mapToInt(Rdd::getNumPartitions).reduce(1, Math::max);
    return Arrays.stream(inputs)
        .flatMap(input -> input.partitioner().stream())
        .max(Comparator.comparingInt(Partitioner::numPartitions))
        .filter(existing -> existing.numPartitions() * 10L > widest)
        .orElseGet(() -> new HashPartitioner(widest));
  }

  /** Brings the equal keys of all {@code inputs} together, and applies {@code operator} to them. */
  static <K extends @Nullable Object, R extends @Nullable Object> PairRdd<K, R> byKey(
      Operator operator, Partitioner partitioner, Rdd<?>... inputs) {
    Operator.WriteShuffle write = new Operator.WriteShuffle(partitioner, null, true);
    Map<Node, Node> shuffled = new HashMap<>();
    List<Node> nodes =
        Arrays.stream(inputs)
            .map(
                input ->
                    shuffled.computeIfAbsent(
                        input.node(), node -> node.shuffledUnlessPartitioned(write)))
            .toList();
    return PairRdd.fromRdd(inputs[0].derive(Node.partitioned(operator, nodes, partitioner)));
  }

  /** Places keys that need not have {@code equals}, unless {@code partitioner} hashes them. */
  static <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> place(
      PairRdd<K, V> pairs, Operator operator, Partitioner partitioner) {
    boolean hashed = partitioner instanceof HashPartitioner;
    Node input =
        pairs
            .node()
            .shuffledUnlessPartitioned(new Operator.WriteShuffle(partitioner, null, hashed));
    return PairRdd.fromRdd(pairs.derive(Node.partitioned(operator, List.of(input), partitioner)));
  }

  static <K extends @Nullable Object, C extends @Nullable Object> PairRdd<K, C> combine(
      PairRdd<K, ?> pairs, Aggregator aggregator, Partitioner partitioner) {
    Node input =
        pairs
            .node()
            .shuffledUnlessPartitioned(new Operator.WriteShuffle(partitioner, aggregator, true));
    Operator combine =
        new Operator.Combine(input.isShuffle() ? aggregator.ofCombiners() : aggregator);
    return PairRdd.fromRdd(pairs.derive(Node.partitioned(combine, List.of(input), partitioner)));
  }

  /** Returns each key once, where the keys are pairs that {@code partitioner} has placed. */
  static <T extends @Nullable Object> Rdd<T> distinctInPlace(
      PairRdd<T, Boolean> keys, Partitioner partitioner) {
    Node once =
        keys.node().then(new Operator.Combine(Aggregator.reducing((first, later) -> first)));
    Function<Pair<T, Boolean>, T> key = Pair::key;
    return keys.derive(Node.partitioned(new Operator.Transform(key), List.of(once), partitioner));
  }

  /** Leaves {@code large} where it is, and has each of its tasks read all of {@code small}. */
  static <K extends @Nullable Object, V extends @Nullable Object, W extends @Nullable Object>
      PairRdd<K, Pair<V, W>> broadcastJoin(
          PairRdd<K, V> large, PairRdd<K, W> small, boolean keepsUnmatched) {
    Node whole = small.node().then(new Operator.WriteShuffle(new HashPartitioner(1), null, true));
    Node joined =
        Node.of(
            new Operator.BroadcastJoin(keepsUnmatched),
            List.of(large.node(), whole),
            large.getNumPartitions(),
            large.partitioner().orElse(null));
    return PairRdd.fromRdd(large.derive(joined));
  }
}
