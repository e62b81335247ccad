package io.weft.benchmarks.spark;

import static io.weft.benchmarks.workload.Workload.PARTITIONS;

import io.weft.benchmarks.workload.Dataset;
import io.weft.benchmarks.workload.Jobs;
import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.UserFunctions;
import io.weft.benchmarks.workload.Workload;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** The workloads on Spark. {@code WeftJobs} mirrors this class line by line. */
public final class SparkJobs extends Jobs {
  private final JavaSparkContext spark;

  private SparkJobs(JavaSparkContext spark, Run run) {
    super(run);
    this.spark = spark;
  }

  /** Does the {@link Run} that the arguments describe. */
  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext()) {
      new SparkJobs(spark, Run.parse(args)).measure();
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
            .mapToPair(word -> new Tuple2<>(word, 1L))
            .reduceByKey(Long::sum, PARTITIONS));
  }

  private void sort() {
    write(
        read(Dataset.RECORDS)
            .mapToPair(line -> UserFunctions.keyAndPayload(line, Tuple2::new))
            .sortByKey(true, PARTITIONS));
  }

  private void join() {
    JavaPairRDD<Long, String> cities =
        read(Dataset.USERS).mapToPair(line -> UserFunctions.idAndCity(line, Tuple2::new));
    write(
        numbersById(Dataset.EVENTS, 2)
            .join(cities, PARTITIONS)
            .mapToPair(joined -> joined._2().swap())
            .reduceByKey(Long::sum, PARTITIONS));
  }

  private void sessionize() {
    write(numbersById(Dataset.EVENTS, 1).groupByKey(PARTITIONS).mapValues(UserFunctions::sessions));
  }

  private void pageRank() {
    JavaPairRDD<Long, Iterable<Long>> links =
        numbersById(Dataset.EDGES, 1).groupByKey(PARTITIONS).cache();
    JavaPairRDD<Long, Double> ranks = links.mapValues(targets -> 1.0);
    for (int i = 0; i < PAGERANK_ITERATIONS; i++) {
      ranks =
          links
              .join(ranks, PARTITIONS)
              .values()
              .flatMapToPair(vertex -> UserFunctions.shares(vertex._1(), vertex._2(), Tuple2::new))
              .reduceByKey(Double::sum, PARTITIONS)
              .mapValues(UserFunctions::damped);
    }
    write(ranks);
  }

  private void tasks() {
    collected.addAll(
        spark
            .parallelize(List.of(), emptyTasks())
            .mapPartitionsWithIndex((index, none) -> List.of(index.toString()).iterator(), false)
            .collect());
  }

  private void jobs() {
    for (List<Integer> numbers : tinyInputs()) {
      JavaPairRDD<Integer, Integer> sums =
          spark
              .parallelize(numbers, PARTITIONS)
              .mapToPair(number -> new Tuple2<>(number % 10, number))
              .reduceByKey(Integer::sum, PARTITIONS);
      collected.addAll(lines(sums).collect());
    }
  }

  @Override
  protected long count(List<Integer> numbers) {
    return spark.parallelize(numbers, PARTITIONS).count();
  }

  @Override
  protected void save(List<String> lines, String directory) {
    spark.parallelize(lines, 1).saveAsTextFile(directory);
  }

  private JavaPairRDD<Long, Long> numbersById(Dataset dataset, int column) {
    return read(dataset).mapToPair(line -> UserFunctions.idAndNumber(line, column, Tuple2::new));
  }

  private JavaRDD<String> read(Dataset dataset) {
    return spark.textFile(run.input(dataset), PARTITIONS);
  }

  private void write(JavaPairRDD<?, ?> result) {
    lines(result).saveAsTextFile(run.result());
  }

  private static <K, V> JavaRDD<String> lines(JavaPairRDD<K, V> pairs) {
    return pairs.map(pair -> UserFunctions.line(pair._1(), pair._2()));
  }
}
