package io.weft.benchmarks;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.benchmarks.weft.WeftJobs;
import io.weft.benchmarks.workload.Dataset;
import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs Weft's side in local mode, against answers that share no code with the workloads. */
class WeftJobsTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void givesTheAnswerOfPlainCollections(Workload workload) throws IOException {
    Storage storage = new Storage(directory.toString());
    Run run = storage.prepare(workload, new Scale(workload.inputs().isEmpty() ? 0.01 : 0.0005), 1);

    WeftJobs.main(run.arguments().toArray(String[]::new));

    if (workload.check() == Workload.Check.IN_PROGRAM) {
      assertThat(directory).isEmptyDirectory();
      return;
    }
    Result expected = new Result(workload.check());
    answer(run).forEach(expected::add);
    Result actual = new Result(workload.check());
    storage.forEachLine(run.result(), actual::add);
    actual.requireSameAs(expected);
  }

  private static Stream<String> answer(Run run) throws IOException {
    return switch (run.workload()) {
      case WORDCOUNT ->
          lines(
              read(run, Dataset.TEXT)
                  .flatMap(Pattern.compile(" ")::splitAsStream)
                  .collect(groupingBy(word -> word, counting())));
      case SORT -> read(run, Dataset.RECORDS).sorted();
      case JOIN -> {
        Map<String, String> cities = csv(run, Dataset.USERS).collect(toMap(u -> u[0], u -> u[1]));
        yield lines(
            csv(run, Dataset.EVENTS)
                .collect(
                    groupingBy(e -> cities.get(e[0]), summingLong(e -> Long.parseLong(e[2])))));
      }
      case SESSIONIZE ->
          secondByFirst(run, Dataset.EVENTS).entrySet().stream()
              .map(user -> user.getKey() + "\t" + sessionStarts(user.getValue()));
      case PAGERANK -> lines(ranks(secondByFirst(run, Dataset.EDGES)));
      case TASKS -> IntStream.range(0, 100).mapToObj(Integer::toString);
      case JOBS ->
          Stream.of(100, 101)
              .map(count -> IntStream.range(0, count).boxed())
              .flatMap(all -> lines(all.collect(groupingBy(n -> n % 10, summingLong(n -> n)))));
      case START_UP -> Stream.empty();
    };
  }

  /** Counts the times that have no other in the half hour before them. */
  private static long sessionStarts(List<Long> times) {
    return times.stream()
        .distinct()
        .filter(time -> times.stream().noneMatch(other -> other < time && time - other <= 1800))
        .count();
  }

  private static Map<Long, Double> ranks(Map<Long, List<Long>> links) {
    Map<Long, Double> ranks = links.keySet().stream().collect(toMap(v -> v, v -> 1.0));
    for (int i = 0; i < 10; i++) {
      Map<Long, Double> next = new HashMap<>();
      ranks.forEach(
          (vertex, rank) -> {
            List<Long> targets = links.getOrDefault(vertex, List.of());
            targets.forEach(target -> next.merge(target, rank / targets.size(), Double::sum));
          });
      next.replaceAll((vertex, sum) -> 0.15 + 0.85 * sum);
      ranks = next;
    }
    return ranks;
  }

  private static Map<Long, List<Long>> secondByFirst(Run run, Dataset dataset) throws IOException {
    return csv(run, dataset)
        .collect(groupingBy(f -> Long.valueOf(f[0]), mapping(f -> Long.valueOf(f[1]), toList())));
  }

  private static Stream<String[]> csv(Run run, Dataset dataset) throws IOException {
    return read(run, dataset).map(line -> line.split(",", -1));
  }

  private static Stream<String> read(Run run, Dataset dataset) throws IOException {
    return StorageTest.linesOf(run, dataset).stream();
  }

  private static Stream<String> lines(Map<?, ?> values) {
    return values.entrySet().stream().map(entry -> entry.getKey() + "\t" + entry.getValue());
  }
}
