package io.weft.benchmarks.chains;

import static io.weft.benchmarks.chains.Values.blend;

import io.weft.HashPartitioner;
import io.weft.LongAccumulator;
import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.Partitioner;
import io.weft.RangePartitioner;
import io.weft.Rdd;
import io.weft.StorageLevel;
import io.weft.WeftContext;
import io.weft.function.Function2;
import io.weft.function.SerializableComparator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Runs chains on Weft. */
record OnWeft(WeftContext weft) implements Interpreter<PairRdd<Object, Object>> {
  /** Runs Weft's half of {@code scripts/cross-check}, on {@code args[0]} chains. */
  public static void main(String[] args) {
    try (WeftContext weft = WeftContext.local(Map.of("weft.task.memory", "48k"))) {
      CrossCheck.run("Weft", new OnWeft(weft), Integer.parseInt(args[0]));
    }
  }

  @Override
  public PairRdd<Object, Object> apply(Step step, List<PairRdd<Object, Object>> earlier) {
    if (step.operator() == Operator.PARALLELIZE) {
      return weft.parallelizePairs(step.source(), step.partitions());
    }
    PairRdd<Object, Object> a = step.input(0, earlier);
    PairRdd<Object, Object> b = step.input(1, earlier);
    Overloads by = new Overloads(step, a);
    int partitions = step.partitions();
    return switch (step.operator()) {
      case PARALLELIZE -> a;
      case MAP -> a.mapToPair((key, value) -> step.rekey(key, value));
      case MAP_VALUES -> a.mapValues(step::revalue);
      case FILTER -> a.filter(step::keeps);
      case FLAT_MAP -> a.flatMapToPair((key, value) -> step.expand(key, value).iterator());
      case FLAT_MAP_VALUES -> a.flatMapValues(value -> step.expand(value).iterator());
      case MAP_MULTI ->
          a.mapMultiToPair((row, out) -> step.expand(row.key(), row.value()).forEach(out));
      case REUSE_OBJECTS -> a.mapPartitionsToPair(OnWeft::reusingLists, true);
      case TAG_WITH_PARTITION ->
          PairRdd.fromRdd(
              a.mapPartitionsWithIndex(
                  (index, rows) -> Iterators.map(rows, row -> tag(row, index)), true));
      case GLOM -> a.glom().flatMapToPair(List::iterator);

      case REDUCE_BY_KEY ->
          reduceByKey(by, a.mapValues(step::start), Digest::merge).mapValues(Digest::value);
      case SUM_BY_KEY -> reduceByKey(by, a.mapValues(step::number), Step::sum);
      case LEAST_BY_KEY -> reduceByKey(by, a, Step::least);
      case FOLD_BY_KEY -> {
        PairRdd<Object, Digest> digests = a.mapValues(step::start);
        yield by.choose(
                () -> digests.foldByKey(step.zero(), Digest::merge),
                n -> digests.foldByKey(step.zero(), n, Digest::merge),
                p -> digests.foldByKey(step.zero(), p, Digest::merge))
            .mapValues(Digest::value);
      }
      case AGGREGATE_BY_KEY ->
          by.choose(
                  () -> a.aggregateByKey(step.zero(), Digest::add, Digest::merge),
                  n -> a.aggregateByKey(step.zero(), n, Digest::add, Digest::merge),
                  p -> a.aggregateByKey(step.zero(), p, Digest::add, Digest::merge))
              .mapValues(Digest::value);
      case COMBINE_BY_KEY ->
          by.<Digest>choose(
                  () -> a.combineByKey(step::start, Digest::add, Digest::merge),
                  n -> a.combineByKey(step::start, Digest::add, Digest::merge, n),
                  p -> a.combineByKey(step::start, Digest::add, Digest::merge, p))
              .mapValues(Digest::value);
      case TOP_BY_KEY -> {
        PairRdd<Object, Object> sortable = a.mapValues(step::sortable);
        yield (step.ordering() == Ordering.NATURAL
                ? sortable.topByKey(step.limit())
                : sortable.topByKey(step.limit(), step.valueOrdering()::compare))
            .mapValues(top -> Digest.of(top, true));
      }
      case GROUP_BY_KEY -> groupByKey(by, a).mapValues(step::digest);
      case GROUP_AND_FLATTEN -> groupByKey(by, a).flatMapValues(Iterable::iterator);
      case GROUP_AND_SHUFFLE ->
          groupByKey(by, a).cache().repartition(partitions).mapValues(step::digest);
      case GROUP_SORTED -> {
        PairRdd<Object, Object> sortable = a.mapValues(step::sortable);
        yield (step.ordering() == Ordering.NATURAL
                ? sortable.groupByKeySorted()
                : sortable.groupByKeySorted(step.valueOrdering()::compare, by.partitioner()))
            .mapValues(group -> Digest.of(group, true));
      }
      case COGROUP ->
          by.choose(() -> a.cogroup(b), n -> a.cogroup(b, n), p -> a.cogroup(b, p))
              .mapValues(both -> step.digestAll(List.of(both.key(), both.value())));
      case COGROUP_THREE -> {
        PairRdd<Object, Object> c = step.input(2, earlier);
        yield by.choose(() -> a.cogroup(b, c), n -> a.cogroup(b, c, n), p -> a.cogroup(b, c, p))
            .mapValues(all -> step.digestAll(List.of(all.first(), all.second(), all.third())));
      }

      case JOIN ->
          by.choose(() -> a.join(b, Pair::of), n -> a.join(b, n), p -> a.join(b, p))
              .mapValues(both -> blend(both.key(), both.value()));
      case LEFT_OUTER_JOIN ->
          by.choose(
                  () -> a.leftOuterJoin(b), n -> a.leftOuterJoin(b, n), p -> a.leftOuterJoin(b, p))
              .mapValues(both -> blend(both.key(), both.value().orElse(null)));
      case RIGHT_OUTER_JOIN ->
          by.choose(
                  () -> a.rightOuterJoin(b),
                  n -> a.rightOuterJoin(b, n),
                  p -> a.rightOuterJoin(b, p))
              .mapValues(both -> blend(both.key().orElse(null), both.value()));
      case FULL_OUTER_JOIN ->
          by.choose(
                  () -> a.fullOuterJoin(b), n -> a.fullOuterJoin(b, n), p -> a.fullOuterJoin(b, p))
              .mapValues(both -> blend(both.key().orElse(null), both.value().orElse(null)));
      case BROADCAST_JOIN -> a.broadcastJoin(b, Values::blend);
      case BROADCAST_LEFT_OUTER_JOIN ->
          a.broadcastLeftOuterJoin(b, (left, right) -> blend(left, right.orElse(null)));
      case CARTESIAN -> tagged(a.cartesian(b));

      case UNION -> a.union(b);
      case DISTINCT ->
          step.placement() == Placement.DEFAULT ? a.distinct() : a.distinct(partitions);
      case INTERSECTION -> a.intersection(b);
      case SUBTRACT ->
          step.placement() == Placement.DEFAULT ? a.subtract(b) : a.subtract(b, partitions);
      case SUBTRACT_BY_KEY ->
          by.choose(
              () -> a.subtractByKey(b), n -> a.subtractByKey(b, n), p -> a.subtractByKey(b, p));

      case SORT_BY_KEY -> sortByKey(step, a);
      case SORT_KEYS -> sortByKey(step, a.mapValues(value -> 0));
      case SORT_BY -> PairRdd.fromRdd(a.sortBy(step::rank, step.ascending(), partitions));
      case SORT_WITHIN_PARTITIONS ->
          step.ordering() == Ordering.NATURAL
              ? a.repartitionAndSortWithinPartitions(by.partitioner())
              : a.repartitionAndSortWithinPartitions(by.partitioner(), step.ordering());
      case PARTITION_BY -> a.partitionBy(by.partitioner());
      case COALESCE -> a.coalesce(partitions);
      case REPARTITION -> a.repartition(partitions);
      case SPLIT_AND_UNITE -> {
        Rdd<Pair<Object, Object>>[] parts = a.randomSplit(new double[] {1, 2}, step.salt());
        yield PairRdd.fromRdd(parts[0].union(parts[1]));
      }

      case ZIP -> tagged(a.zip(a.values().map(step::revalue)));
      case ZIP_WITH_CACHED -> tagged(a.zip(a.values().map(step::revalue).cache()));
      case ZIP_WITH_CHECKPOINTED -> {
        Rdd<Object> tags = a.values().map(step::revalue);
        tags.checkpoint();
        yield tagged(a.zip(tags));
      }
      case ZIP_PARTITIONS -> PairRdd.fromRdd(a.zipPartitions(b, Iterators::concat));
      case ZIP_WITH_INDEX -> tagged(a.zipWithIndex());
      case ZIP_WITH_UNIQUE_ID -> tagged(a.zipWithUniqueId());

      case CACHE -> a.cache();
      case PERSIST_ON_DISK -> a.unpersist().persist(StorageLevel.DISK_ONLY);
      case UNPERSIST -> {
        b.unpersist();
        yield a;
      }
      case CHECKPOINT -> {
        a.checkpoint();
        yield a;
      }
    };
  }

  @Override
  public List<?> answer(Query query, PairRdd<Object, Object> rdd) {
    SerializableComparator<Pair<Object, Object>> order = query.ordering()::compare;
    return switch (query.action()) {
      case COLLECT -> query.lines(rdd.collect());
      case COLLECT_PARTITIONS -> rdd.glom().collect().stream().map(query::lines).toList();
      case TO_LOCAL_ITERATOR -> {
        List<Object> rows = new ArrayList<>();
        rdd.toLocalIterator().forEachRemaining(rows::add);
        yield query.lines(rows);
      }
      case TAKE -> rdd.take(query.count());
      case HAS_PARTITIONER -> List.of(rdd.partitioner().isPresent());
      case IS_EMPTY -> List.of(rdd.isEmpty());
      case COUNT -> List.of(rdd.count());
      case TAKE_ORDERED -> rdd.takeOrdered(query.count(), order);
      case TOP -> rdd.top(query.count(), order);
      case MIN_AND_MAX -> List.of(rdd.min(order), rdd.max(order));
      case REDUCE ->
          List.of(
              rdd.map(row -> query.zero().add(row))
                  .treeReduce(Digest::merge, query.depth())
                  .value());
      case AGGREGATE ->
          List.of(
              rdd.treeAggregate(query.zero(), Digest::add, Digest::merge, query.depth()).value());
      case SUM -> List.of(rdd.mapToDouble(Query::number).sum());
      case FOREACH -> {
        LongAccumulator sum = weft.longAccumulator();
        rdd.foreach(row -> sum.add(Values.hash(row)));
        yield List.of(sum.sum());
      }
      case COUNT_BY_KEY -> Query.entries(rdd.countByKey());
      case COUNT_BY_VALUE -> Query.entries(rdd.countByValue());
      case COLLECT_AS_MAP -> Query.entries(rdd.collectAsMap());
      case LOOKUP -> query.lines(rdd.lookup(query.key()));
    };
  }

  private static <V> PairRdd<Object, V> reduceByKey(
      Overloads by, PairRdd<Object, V> pairs, Function2<V, V, V> function) {
    return by.choose(
        () -> pairs.reduceByKey(function),
        n -> pairs.reduceByKey(function, n),
        p -> pairs.reduceByKey(p, function));
  }

  private static PairRdd<Object, Iterable<Object>> groupByKey(
      Overloads by, PairRdd<Object, Object> pairs) {
    return by.choose(pairs::groupByKey, pairs::groupByKey, pairs::groupByKey);
  }

  private static PairRdd<Object, Object> sortByKey(Step step, PairRdd<Object, Object> pairs) {
    return step.ordering() == Ordering.NATURAL
        ? pairs.sortByKey(step.ascending(), step.partitions())
        : pairs.sortByKey(step.ordering(), step.ascending(), step.partitions());
  }

  private static <T> PairRdd<Object, Object> tagged(PairRdd<Pair<Object, Object>, T> rowsAndTags) {
    return rowsAndTags.mapToPair(OnWeft::tag);
  }

  private static Pair<Object, Object> tag(Pair<Object, Object> row, Object tag) {
    return Pair.of(row.key(), blend(row.value(), tag));
  }

  /** Gives the same rows, with one object for all keys that are lists, and one for such values. */
  private static Iterator<Pair<Object, Object>> reusingLists(Iterator<Pair<Object, Object>> rows) {
    List<Object> key = new ArrayList<>();
    List<Object> value = new ArrayList<>();
    return Iterators.map(rows, row -> Pair.of(refill(key, row.key()), refill(value, row.value())));
  }

  private static Object refill(List<Object> reused, Object value) {
    if (!(value instanceof List<?> elements)) {
      return value;
    }
    reused.clear();
    reused.addAll(elements);
    return reused;
  }

  /** Chooses among the three forms of a keyed operator. */
  private record Overloads(Step step, PairRdd<Object, Object> sampled) {
    <V> PairRdd<Object, V> choose(
        Supplier<PairRdd<Object, V>> plain,
        IntFunction<PairRdd<Object, V>> withCount,
        Function<Partitioner, PairRdd<Object, V>> withPartitioner) {
      return switch (step.placement()) {
        case DEFAULT -> plain.get();
        case COUNT -> withCount.apply(step.partitions());
        case HASH, RANGE, CUSTOM -> withPartitioner.apply(partitioner());
      };
    }

    Partitioner partitioner() {
      return switch (step.placement()) {
        case DEFAULT, COUNT, HASH -> new HashPartitioner(step.partitions());
        case RANGE -> new RangePartitioner(step.partitions(), sampled, step.ascending());
        case CUSTOM -> new Custom(step.partitions());
      };
    }
  }

  private static final class Custom extends Partitioner {
    private final int partitions;

    Custom(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return Placement.customPartition(key, partitions);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Custom that && partitions == that.partitions;
    }

    @Override
    public int hashCode() {
      return partitions;
    }
  }
}
