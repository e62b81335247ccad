package io.weft.benchmarks.weft;

import static io.weft.benchmarks.workload.Workload.PARTITIONS;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.benchmarks.workload.Dataset;
import io.weft.benchmarks.workload.Jobs;
import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.UserFunctions;
import io.weft.benchmarks.workload.Workload;
import java.util.List;

/** The workloads on Weft. {@code SparkJobs} mirrors this class line by line. */
public final class WeftJobs extends Jobs {
  private final WeftContext weft;

  private WeftJobs(WeftContext weft, Run run) {
    super(run);
    this.weft = weft;
  }

  /** Does the {@link Run} that the arguments describe. */
  public static void main(String[] args) {
    try (WeftContext weft = WeftContext.create()) {
      new WeftJobs(weft, Run.parse(args)).measure();
    }
  }

  @Override
  protected Runnable job(Workload workload) {
    return switch (workload) {
      case WORDCOUNT -> this::wordCount;
      case SORT -> this::sort;
      case JOIN -> this::join;
      case SESSIONIZE -> this::sessionize;
      case PAGERANK -> this::pageRank;
      case TASKS -> this::tasks;
      case JOBS -> this::jobs;
      case START_UP -> () -> {};
    };
  }

  private void wordCount() {
    write(
        read(Dataset.TEXT)
            .flatMap(UserFunctions::words)
            .mapToPair(word -> Pair.of(word, 1L))
            .reduceByKey(Long::sum, PARTITIONS));
  }

  private void sort() {
    write(
        read(Dataset.RECORDS)
            .mapToPair(line -> UserFunctions.keyAndPayload(line, Pair::of))
            .sortByKey(true, PARTITIONS));
  }

  private void join() {
    PairRdd<Long, String> cities =
        read(Dataset.USERS).mapToPair(line -> UserFunctions.idAndCity(line, Pair::of));
    write(
        numbersById(Dataset.EVENTS, 2)
            .join(cities, PARTITIONS)
            .mapToPair(joined -> joined.value().swap())
            .reduceByKey(Long::sum, PARTITIONS));
  }

  private void sessionize() {
    write(numbersById(Dataset.EVENTS, 1).groupByKey(PARTITIONS).mapValues(UserFunctions::sessions));
  }

  private void pageRank() {
    PairRdd<Long, Iterable<Long>> links =
        numbersById(Dataset.EDGES, 1).groupByKey(PARTITIONS).cache();
    PairRdd<Long, Double> ranks = links.mapValues(targets -> 1.0);
    for (int i = 0; i < PAGERANK_ITERATIONS; i++) {
      ranks =
          links
              .join(ranks, PARTITIONS)
              .values()
              .flatMapToPair(vertex -> UserFunctions.shares(vertex.key(), vertex.value(), Pair::of))
              .reduceByKey(Double::sum, PARTITIONS)
              .mapValues(UserFunctions::damped);
    }
    write(ranks);
  }

  private void tasks() {
    collected.addAll(
        weft.parallelize(List.of(), emptyTasks())
            .mapPartitionsWithIndex((index, none) -> List.of(index.toString()).iterator(), false)
            .collect());
  }

  private void jobs() {
    for (List<Integer> numbers : tinyInputs()) {
      PairRdd<Integer, Integer> sums =
          weft.parallelize(numbers, PARTITIONS)
              .mapToPair(number -> Pair.of(number % 10, number))
              .reduceByKey(Integer::sum, PARTITIONS);
      collected.addAll(lines(sums).collect());
    }
  }

  @Override
  protected long count(List<Integer> numbers) {
    return weft.parallelize(numbers, PARTITIONS).count();
  }

  @Override
  protected void save(List<String> lines, String directory) {
    weft.parallelize(lines, 1).saveAsTextFile(directory);
  }

  private PairRdd<Long, Long> numbersById(Dataset dataset, int column) {
    return read(dataset).mapToPair(line -> UserFunctions.idAndNumber(line, column, Pair::of));
  }

  private Rdd<String> read(Dataset dataset) {
    return weft.textFile(run.input(dataset), PARTITIONS);
  }

  private void write(PairRdd<?, ?> result) {
    lines(result).saveAsTextFile(run.result());
  }

  private static <K, V> Rdd<String> lines(PairRdd<K, V> pairs) {
    return pairs.map(pair -> UserFunctions.line(pair.key(), pair.value()));
  }
}
