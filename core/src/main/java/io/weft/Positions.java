package io.weft;

import io.weft.function.FlatMapFunction2;
import io.weft.function.Function;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.PostOrder;
import io.weft.plan.Segment;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Operators whose result depends on where a record stands in its partition. The order after a keyed
 * operator depends on when it spills, and so on the stage that it runs in. Where two computations
 * could disagree, the input is stored on local disk the first time and read from there. A stage
 * that stores a dataset has the same budgets as one that stores a map of it, so those two agree.
 */
final class Positions {
  private Positions() {}

  /** Returns a dataset that has the same records in the same order whenever it is read. */
  static <T extends @Nullable Object> Rdd<T> fixed(Rdd<T> rdd) {
    if (rdd.node().definition().source() != null) {
      return rdd;
    }
    Rdd<T> stored = rdd.then(new Operator.Append(), true);
    stored.node().storeAt(StorageLevel.DISK_ONLY);
    return stored;
  }

  /** Like {@link #fixed}, but trusts the program's functions to be repeatable. */
  static <T extends @Nullable Object> Rdd<T> inFixedOrder(Rdd<T> rdd) {
    List<Segment.Member> members = Segment.reading(rdd.node()).members();
    if (members.stream()
        .anyMatch(member -> member.writer() == null && ordersByMemory(member.operator()))) {
      rdd.node().keepStored();
    }
    for (Segment.Member member : members) {
      if (member.node().cacheWriter().isPresent() && dependsOnMemory(member.node())) {
        member.node().keepStored();
      }
    }
    return rdd;
  }

  static <T extends @Nullable Object> PairRdd<T, Long> withIndex(Rdd<T> rdd) {
    Rdd<T> input = fixed(rdd);
    long[] starts = LongStream.concat(LongStream.of(0), Reductions.counts(input)).toArray();
    Arrays.parallelPrefix(starts, Long::sum);
    return PairRdd.fromRdd(input.mapEach(index -> numbering(starts[index], 1)));
  }

  static <T extends @Nullable Object> PairRdd<T, Long> withUniqueId(Rdd<T> rdd) {
    int partitions = rdd.getNumPartitions();
    return PairRdd.fromRdd(inFixedOrder(rdd).mapEach(index -> numbering(index, partitions)));
  }

  static <T extends @Nullable Object, U extends @Nullable Object, R extends @Nullable Object>
      Rdd<R> zipPartitions(
          Rdd<T> first, Rdd<U> second, FlatMapFunction2<Iterator<T>, Iterator<U>, R> function) {
    int partitions = first.getNumPartitions();
    if (partitions != second.getNumPartitions()) {
      throw new IllegalArgumentException(
          "Datasets of %d and %d partitions cannot be zipped"
              .formatted(partitions, second.getNumPartitions()));
    }
    List<Node> inputs = List.of(inFixedOrder(first).node(), inFixedOrder(second).node());
    return first.derive(Node.of(new Operator.ZipPartitions(function), inputs, partitions, null));
  }

  static <T extends @Nullable Object, U extends @Nullable Object> Iterator<Pair<T, U>> inStep(
      Iterator<T> first, Iterator<U> second) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        if (first.hasNext() != second.hasNext()) {
          throw new WeftException(
              ErrorCode.INVALID_ARGUMENT,
              "Datasets can be zipped only if each partition has as many records in both."
                  + " Number them with zipWithIndex and join them instead.");
        }
        return first.hasNext();
      }

      @Override
      public Pair<T, U> next() {
        return Pair.of(first.next(), second.next());
      }
    };
  }

  private static <T extends @Nullable Object> Function<T, Pair<T, Long>> numbering(
      long first, int step) {
    long[] next = {first};
    return record -> {
      long number = next[0];
      next[0] += step;
      return Pair.of(record, number);
    };
  }

  private static boolean dependsOnMemory(Node dataset) {
    return PostOrder.of(dataset, node -> node.isShuffle() ? List.of() : node.inputs()).stream()
        .anyMatch(node -> ordersByMemory(node.operator()));
  }

  private static boolean ordersByMemory(Operator operator) {
    return operator instanceof Operator.Keyed && !(operator instanceof Operator.Sort);
  }
}
