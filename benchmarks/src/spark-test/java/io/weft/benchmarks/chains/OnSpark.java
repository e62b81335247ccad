package io.weft.benchmarks.chains;

import static io.weft.benchmarks.chains.Values.blend;

import io.weft.Pair;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.RangePartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.LongAccumulator;
import scala.Tuple2;
import scala.math.Ordering$;
import scala.reflect.ClassTag$;

/** Runs chains of {@link Dialect#SPARK} on Spark. */
record OnSpark(JavaSparkContext spark) implements Interpreter<JavaPairRDD<Object, Object>> {
  /**
   * Runs Spark's half of {@code scripts/cross-check}: {@code args[0]} chains, in {@code args[1]}.
   */
  public static void main(String[] args) {
    SparkConf settings =
        new SparkConf()
            .set("spark.ui.enabled", "false")
            .set("spark.log.level", "ERROR")
            .set("spark.local.dir", args[1]);
    try (JavaSparkContext spark = new JavaSparkContext("local[*]", "cross-check", settings)) {
      spark.setCheckpointDir(args[1]);
      CrossCheck.run("Spark " + spark.version(), new OnSpark(spark), Integer.parseInt(args[0]));
    }
  }

  @Override
  public JavaPairRDD<Object, Object> apply(Step step, List<JavaPairRDD<Object, Object>> earlier) {
    if (step.operator() == Operator.PARALLELIZE) {
      return tuples(spark.parallelize(step.source(), step.partitions()));
    }
    JavaPairRDD<Object, Object> a = step.input(0, earlier);
    JavaPairRDD<Object, Object> b = step.input(1, earlier);
    Overloads by = new Overloads(step, a);
    int partitions = step.partitions();
    return switch (step.operator()) {
      case PARALLELIZE,
          MAP_MULTI,
          REUSE_OBJECTS,
          TOP_BY_KEY,
          GROUP_SORTED,
          BROADCAST_JOIN,
          BROADCAST_LEFT_OUTER_JOIN ->
          throw new IllegalArgumentException("Spark lacks " + step.operator());
      case MAP -> tuples(a.map(row -> step.rekey(row._1(), row._2())));
      case MAP_VALUES -> a.mapValues(step::revalue);
      case FILTER -> a.filter(row -> step.keeps(row._1(), row._2()));
      case FLAT_MAP -> tuples(a.flatMap(row -> step.expand(row._1(), row._2()).iterator()));
      case FLAT_MAP_VALUES -> a.flatMapValues(value -> step.expand(value).iterator());
      case TAG_WITH_PARTITION ->
          JavaPairRDD.fromJavaRDD(
              a.mapPartitionsWithIndex(
                  (index, rows) -> Iterators.map(rows, row -> tag(row, index)), true));
      case GLOM -> a.glom().flatMapToPair(List::iterator);

      case REDUCE_BY_KEY ->
          reduceByKey(by, a.mapValues(step::start), Digest::merge).mapValues(Digest::value);
      case SUM_BY_KEY -> reduceByKey(by, a.mapValues(step::number), Step::sum);
      case LEAST_BY_KEY -> reduceByKey(by, a, Step::least);
      case FOLD_BY_KEY -> {
        JavaPairRDD<Object, Digest> digests = a.mapValues(step::start);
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
      case GROUP_BY_KEY -> groupByKey(by, a).mapValues(step::digest);
      case GROUP_AND_FLATTEN -> groupByKey(by, a).flatMapValues(Iterable::iterator);
      case GROUP_AND_SHUFFLE ->
          groupByKey(by, a).cache().repartition(partitions).mapValues(step::digest);
      case COGROUP ->
          by.choose(() -> a.cogroup(b), n -> a.cogroup(b, n), p -> a.cogroup(b, p))
              .mapValues(both -> step.digestAll(List.of(both._1(), both._2())));
      case COGROUP_THREE -> {
        JavaPairRDD<Object, Object> c = step.input(2, earlier);
        yield by.choose(() -> a.cogroup(b, c), n -> a.cogroup(b, c, n), p -> a.cogroup(b, c, p))
            .mapValues(all -> step.digestAll(List.of(all._1(), all._2(), all._3())));
      }

      case JOIN ->
          by.choose(() -> a.join(b), n -> a.join(b, n), p -> a.join(b, p))
              .mapValues(both -> blend(both._1(), both._2()));
      case LEFT_OUTER_JOIN ->
          by.choose(
                  () -> a.leftOuterJoin(b), n -> a.leftOuterJoin(b, n), p -> a.leftOuterJoin(b, p))
              .mapValues(both -> blend(both._1(), both._2().orNull()));
      case RIGHT_OUTER_JOIN ->
          by.choose(
                  () -> a.rightOuterJoin(b),
                  n -> a.rightOuterJoin(b, n),
                  p -> a.rightOuterJoin(b, p))
              .mapValues(both -> blend(both._1().orNull(), both._2()));
      case FULL_OUTER_JOIN ->
          by.choose(
                  () -> a.fullOuterJoin(b), n -> a.fullOuterJoin(b, n), p -> a.fullOuterJoin(b, p))
              .mapValues(both -> blend(both._1().orNull(), both._2().orNull()));
      case CARTESIAN -> tagged(a.cartesian(rows(b)));

      case UNION -> a.union(b);
      case DISTINCT -> tuples(rows(a).distinct(partitions));
      case INTERSECTION -> tuples(rows(a).intersection(rows(b)));
      case SUBTRACT -> tuples(rows(a).subtract(rows(b), partitions));
      case SUBTRACT_BY_KEY ->
          by.choose(
              () -> a.subtractByKey(b), n -> a.subtractByKey(b, n), p -> a.subtractByKey(b, p));

      case SORT_BY_KEY -> a.sortByKey(step.ordering(), step.ascending(), partitions);
      case SORT_KEYS ->
          a.<Object>mapValues(value -> 0).sortByKey(step.ordering(), step.ascending(), partitions);
      case SORT_BY -> tuples(rows(a).sortBy(step::rank, step.ascending(), partitions));
      case SORT_WITHIN_PARTITIONS ->
          a.repartitionAndSortWithinPartitions(by.partitioner(), step.ordering());
      case PARTITION_BY -> a.partitionBy(by.partitioner());
      case COALESCE -> a.coalesce(partitions);
      case REPARTITION -> a.repartition(partitions);
      case SPLIT_AND_UNITE -> {
        JavaRDD<Pair<Object, Object>>[] parts =
            rows(a).randomSplit(new double[] {1, 2}, step.salt());
        yield tuples(parts[0].union(parts[1]));
      }

      case ZIP -> tagged(a.zip(a.values().map(step::revalue)));
      case ZIP_WITH_CACHED -> tagged(a.zip(a.values().map(step::revalue).cache()));
      case ZIP_WITH_CHECKPOINTED -> {
        JavaRDD<Object> tags = a.values().map(step::revalue);
        tags.checkpoint();
        yield tagged(a.zip(tags));
      }
      case ZIP_PARTITIONS -> JavaPairRDD.fromJavaRDD(a.zipPartitions(b, Iterators::concat));
      case ZIP_WITH_INDEX -> tagged(a.zipWithIndex());
      case ZIP_WITH_UNIQUE_ID -> tagged(a.zipWithUniqueId());

      case CACHE -> a.unpersist().cache();
      case PERSIST_ON_DISK -> a.unpersist().persist(StorageLevel.DISK_ONLY());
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
  public List<?> answer(Query query, JavaPairRDD<Object, Object> pairs) {
    JavaRDD<Pair<Object, Object>> rdd = rows(pairs);
    Comparator<Pair<Object, Object>> order =
        (Comparator<Pair<Object, Object>> & Serializable) query.ordering()::compare;
    return switch (query.action()) {
      case COLLECT -> query.lines(rdd.collect());
      case COLLECT_PARTITIONS -> rdd.glom().collect().stream().map(query::lines).toList();
      case TO_LOCAL_ITERATOR -> {
        List<Object> rows = new ArrayList<>();
        rdd.toLocalIterator().forEachRemaining(rows::add);
        yield query.lines(rows);
      }
      case TAKE -> rdd.take(query.count());
      case HAS_PARTITIONER -> List.of(pairs.partitioner().isPresent());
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
        LongAccumulator sum = spark.sc().longAccumulator();
        rdd.foreach(row -> sum.add(Values.hash(row)));
        yield List.of(sum.sum());
      }
      case COUNT_BY_KEY -> Query.entries(pairs.countByKey());
      case COUNT_BY_VALUE -> Query.entries(rdd.countByValue());
      // On the result of fromJavaRDD itself, collectAsMap fails on a cast.
      case COLLECT_AS_MAP -> Query.entries(tuples(rdd).collectAsMap());
      case LOOKUP -> query.lines(pairs.lookup(query.key()));
    };
  }

  /** Whole rows are compared as records, since to a tuple 1 and 1L are equal. */
  private static JavaRDD<Pair<Object, Object>> rows(JavaPairRDD<Object, Object> tuples) {
    return tuples.map(tuple -> Pair.of(tuple._1(), tuple._2()));
  }

  private static JavaPairRDD<Object, Object> tuples(JavaRDD<Pair<Object, Object>> rows) {
    return rows.mapToPair(row -> new Tuple2<>(row.key(), row.value()));
  }

  private static <V> JavaPairRDD<Object, V> reduceByKey(
      Overloads by, JavaPairRDD<Object, V> pairs, Function2<V, V, V> function) {
    return by.choose(
        () -> pairs.reduceByKey(function),
        n -> pairs.reduceByKey(function, n),
        p -> pairs.reduceByKey(p, function));
  }

  private static JavaPairRDD<Object, Iterable<Object>> groupByKey(
      Overloads by, JavaPairRDD<Object, Object> pairs) {
    return by.choose(pairs::groupByKey, pairs::groupByKey, pairs::groupByKey);
  }

  private static <T> JavaPairRDD<Object, Object> tagged(
      JavaPairRDD<Tuple2<Object, Object>, T> rowsAndTags) {
    return rowsAndTags.mapToPair(both -> tag(both._1(), both._2()));
  }

  private static Tuple2<Object, Object> tag(Tuple2<Object, Object> row, Object tag) {
    return new Tuple2<>(row._1(), blend(row._2(), tag));
  }

  /** Chooses among the three forms of a keyed operator. */
  private record Overloads(Step step, JavaPairRDD<Object, Object> sampled) {
    <V> JavaPairRDD<Object, V> choose(
        Supplier<JavaPairRDD<Object, V>> plain,
        IntFunction<JavaPairRDD<Object, V>> withCount,
        Function<Partitioner, JavaPairRDD<Object, V>> withPartitioner) {
      return switch (step.placement()) {
        case DEFAULT -> plain.get();
        case COUNT -> withCount.apply(step.partitions());
        case HASH, RANGE, CUSTOM -> withPartitioner.apply(partitioner());
      };
    }

    Partitioner partitioner() {
      return switch (step.placement()) {
        case DEFAULT, COUNT, HASH -> new HashPartitioner(step.partitions());
        case RANGE ->
            new RangePartitioner<>(
                step.partitions(),
                sampled.rdd(),
                step.ascending(),
                Ordering$.MODULE$.comparatorToOrdering(Ordering.NATURAL),
                ClassTag$.MODULE$.Object());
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
