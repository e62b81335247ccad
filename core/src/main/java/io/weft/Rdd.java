package io.weft;

import io.weft.codec.Scope;
import io.weft.frame.RecordLists;
import io.weft.function.FlatMapFunction;
import io.weft.function.Function;
import io.weft.function.Function2;
import io.weft.function.PairFlatMapFunction;
import io.weft.function.PairFunction;
import io.weft.plan.Action;
import io.weft.plan.CallSite;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable dataset in partitions. Transformations only describe a new dataset; an action, such
 * as {@link #count} or {@link #saveAsTextFile}, computes it.
 *
 * <p>Records may be null, and of any class. A function may reuse one object for the records that it
 * gives. Functions are serialized when an action first needs them, and each task has its own copy.
 */
public sealed class Rdd<T extends @Nullable Object> permits PairRdd {
  private final WeftContext context;
  private final Node node;

  Rdd(WeftContext context, Node node) {
    this.context = context;
    this.node = node;
  }

  /** Returns what {@code function} makes of each record. */
  public <R extends @Nullable Object> Rdd<R> map(Function<T, R> function) {
    return then(new Operator.Transform(function), false);
  }

  /** Returns the pair that {@code function} makes of each record. */
  public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> mapToPair(
      PairFunction<T, K, V> function) {
    return PairRdd.fromRdd(map(function));
  }

  /** Returns all the records that {@code function} makes of each record. */
  public <R extends @Nullable Object> Rdd<R> flatMap(FlatMapFunction<T, R> function) {
    return then(new Operator.FlatMap(function), false);
  }

  /** Returns all the pairs that {@code function} makes of each record. */
  public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> flatMapToPair(
      PairFlatMapFunction<T, K, V> function) {
    return PairRdd.fromRdd(flatMap(function));
  }

  /** Returns the records for which {@code predicate} holds. */
  public Rdd<T> filter(Function<T, Boolean> predicate) {
    return then(new Operator.Filter(predicate), true);
  }

  /** Returns the records that {@code function} makes of each partition. */
  public <R extends @Nullable Object> Rdd<R> mapPartitions(
      FlatMapFunction<Iterator<T>, R> function) {
    return mapPartitionsWithIndex((index, records) -> function.call(records), false);
  }

  /**
   * Returns the records that {@code function} makes of each partition's index and records.
   *
   * @param preservesPartitioning whether the records are pairs whose keys stay as they are
   */
  public <R extends @Nullable Object> Rdd<R> mapPartitionsWithIndex(
      Function2<Integer, Iterator<T>, Iterator<R>> function, boolean preservesPartitioning) {
    return then(new Operator.MapPartitions(function), preservesPartitioning);
  }

  /** Returns each record once. Records are compared as keys are. */
  public Rdd<T> distinct() {
    return distinct(Math.max(getNumPartitions(), 1));
  }

  /** Like {@link #distinct()}, in the given number of partitions. */
  public Rdd<T> distinct(int partitions) {
    return mapToPair(record -> Pair.of(record, true)).reduceByKey((a, b) -> a, partitions).keys();
  }

  /**
   * Keeps this dataset once it is computed: in memory as far as that goes, and else on local disk.
   * Each later read gets fresh objects, so changing them does no harm.
   *
   * @return this dataset
   */
  public Rdd<T> cache() {
    node.cache();
    return this;
  }

  /** Returns the number of records. */
  public long count() {
    return mapPartitions(Rdd::countOf).collect().stream().mapToLong(Long::longValue).sum();
  }

  /** Returns all records, partition after partition. */
  public List<T> collect() {
    return gather(Action.Kind.PURE);
  }

  /**
   * Merges all records into one with an associative function, which may change its first argument.
   *
   * @throws UnsupportedOperationException if there are no records
   */
  public T reduce(Function2<T, T, T> function) {
    List<T> partials = copies().mapPartitions(each -> Folds.reduce(each, function)).collect();
    if (partials.isEmpty()) {
      throw new UnsupportedOperationException("An empty dataset cannot be reduced");
    }
    return Folds.inProgram(() -> Folds.reduce(partials.iterator(), function).next());
  }

  /**
   * Writes each record's {@code toString} as a line of UTF-8, one file for each partition. The
   * directory appears whole, with an empty {@code _SUCCESS} file, or not at all.
   *
   * @throws WeftException if {@code path} exists
   */
  public void saveAsTextFile(String path) {
    context.engine().saveText(node, path, CallSite.find());
  }

  /** Returns the number of partitions. */
  public int getNumPartitions() {
    return node.partitions();
  }

  /** Returns the partitioner that has placed the keys, if one has. */
  public Optional<Partitioner> partitioner() {
    return node.partitioner();
  }

  /** Returns how this dataset depends on its parents. */
  public List<Dependency> dependencies() {
    return Lineage.dependencies(context, node);
  }

  /** Describes this dataset and its ancestors, one on a line, indented at each shuffle. */
  public String toDebugString() {
    return Lineage.describe(node);
  }

  /** Returns a number that no other dataset of the application has. */
  public int id() {
    return node.id();
  }

  /** Returns the context that made this dataset. */
  public WeftContext context() {
    return context;
  }

  /** Returns whether {@code other} stands for the same dataset in the lineage graph. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Rdd<?> that && id() == that.id();
  }

  @Override
  public final int hashCode() {
    return id();
  }

  @Override
  public final String toString() {
    return Lineage.name(node);
  }

  Node node() {
    return node;
  }

  <R extends @Nullable Object> Rdd<R> then(Operator operator, boolean keepsKeys) {
    return new Rdd<>(context, node.then(operator, keepsKeys));
  }

  /** Returns the same records as objects that a function may keep or change. */
  Rdd<T> copies() {
    return then(new Operator.Copy(), true);
  }

  List<T> gather(Action.Kind kind) {
    List<T> records = new ArrayList<>();
    Scope scope = context.newScope();
    for (List<byte[]> frames :
        context.engine().run(Action.onAll(node.then(new Operator.Return()), kind))) {
      records.addAll(RecordLists.decode(frames, scope));
    }
    return records;
  }

  private static Iterator<Long> countOf(Iterator<?> records) {
    long[] count = {0};
    records.forEachRemaining(record -> count[0]++);
    return List.of(count[0]).iterator();
  }
}
