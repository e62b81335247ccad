package io.weft;

import io.weft.codec.Scope;
import io.weft.config.Config;
import io.weft.event.Event;
import io.weft.plan.CollectionSource;
import io.weft.plan.Engine;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.Source;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entry point of a program: it makes datasets and accumulators. Several threads may use it.
 *
 * <pre>{@code
 * try (WeftContext weft = WeftContext.create()) {
 *   long errors = weft.textFile("logs").filter(line -> line.contains("ERROR")).count();
 * }
 * }</pre>
 */
public final class WeftContext implements AutoCloseable {
  private final Engine engine;

  private WeftContext(Engine engine) {
    this.engine = engine;
  }

  /** Returns the application's context on YARN, and one that runs on local threads elsewhere. */
  public static WeftContext create() {
    return new WeftContext(provider().connect());
  }

  /** Returns a context that runs on local threads with the given settings, as in a unit test. */
  public static WeftContext local(Map<String, String> settings) {
    return new WeftContext(provider().local(new Config(settings)));
  }

  /** Returns a dataset of the records that {@code records} holds now. */
  public <T extends @Nullable Object> Rdd<T> parallelize(List<T> records) {
    return parallelize(records, defaultParallelism());
  }

  /** Returns a dataset of the records that {@code records} holds now, cut into even slices. */
  public <T extends @Nullable Object> Rdd<T> parallelize(List<T> records, int slices) {
    Source source = CollectionSource.of(records, Partitioner.checkCount(slices), newScope());
    return new Rdd<>(this, Node.reading(source, new Operator.ReadCollection()));
  }

  /** Like {@link #parallelize(List)}, for pairs. */
  public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> parallelizePairs(
      List<Pair<K, V>> pairs) {
    return PairRdd.fromRdd(parallelize(pairs));
  }

  /** Like {@link #parallelize(List, int)}, for pairs. */
  public <K extends @Nullable Object, V extends @Nullable Object> PairRdd<K, V> parallelizePairs(
      List<Pair<K, V>> pairs, int slices) {
    return PairRdd.fromRdd(parallelize(pairs, slices));
  }

  /**
   * Returns the lines of UTF-8 text files, in as many partitions as suit their size.
   *
   * @param paths files, directories or globs, separated by commas. Directories are read at any
   *     depth, leaving out names that start with {@code _} or a dot. A file with the extension of
   *     one of Hadoop's compression codecs is decompressed.
   */
  public Rdd<String> textFile(String paths) {
    return textFile(paths, 1);
  }

  /**
   * Like {@link #textFile(String)}, in at least so many partitions where the files can be split.
   */
  public Rdd<String> textFile(String paths, int minPartitions) {
    Source source = engine.textFiles(paths, Partitioner.checkCount(minPartitions));
    return new Rdd<>(this, Node.reading(source, new Operator.ReadText()));
  }

  /** Returns a new accumulator of whole numbers. */
  public LongAccumulator longAccumulator() {
    return new LongAccumulator(engine.programLoader());
  }

  /** Returns the number of partitions that {@link #parallelize(List)} makes. */
  public int defaultParallelism() {
    return engine.defaultParallelism();
  }

  /**
   * Tells {@code listener} what the application does from now on. It is called on the scheduler's
   * thread, so it must be quick and must not run actions. An action returns only after its events.
   */
  public void addListener(Consumer<Event> listener) {
    engine.addListener(listener);
  }

  /** Cancels the jobs that are still running. The context's datasets cannot be used afterwards. */
  @Override
  public void close() {
    engine.close();
  }

  Engine engine() {
    return engine;
  }

  Scope newScope() {
    return new Scope(engine.programLoader());
  }

  private static Engine.Provider provider() {
    return ServiceLoader.load(Engine.Provider.class, WeftContext.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new WeftException(
                    ErrorCode.INVALID_PROGRAM,
                    "Weft's engine is not on the class path. Start the program with 'weft run', or"
                        + " add io.weft:weft-appmaster and Hadoop's client to its dependencies."));
  }
}
