package io.weft.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContestTest {
  @TempDir Path directory;
  private final List<String> turns = new ArrayList<>();

  @Test
  void reportsMediansAndRatiosOfEnginesThatTakeTurns() throws Exception {
    Engine weft = new Fake("Weft", "a b/c", 1, 9, 2, 1, 1, 1);
    Engine spark = new Fake("Spark", "c/b/a", 4, 3, 5, 8, 8, 8);

    Report report = measure(weft, spark, 3, Workload.TASKS, Workload.JOBS);

    assertThat(turns).startsWith("Weft", "Spark", "Weft", "Spark", "Weft", "Spark");
    assertThat(report.passed()).isTrue();
    assertThat(report)
        .hasToString(
            """
            | Workload | Weft (s) | Spark (s) | Spark / Weft |
            |---|---:|---:|---:|
            | tasks | 2.00 | 4.00 | 2.00 |
            | jobs | 1.00 | 8.00 | 8.00 |
            | geometric mean |  |  | 4.00 |\
            """);
    assertThat(directory.resolve("scratch")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "JOIN, a=1 b=2, a=1 b=3, digest",
    "JOIN, a=1 b=2, a=2 b=1, digest",
    "JOIN, a a b, a b b, digest",
    "JOIN, a b, a, 1 lines",
    "JOIN, '', '', empty",
    "SORT, a b c, a c b, b comes after c",
    "SORT, a b/c, b c/a, a comes after c",
    "SORT, a=x, a=y, digest",
    "PAGERANK, a=1.0, a=1.00000001, a has 1.00000001",
    "PAGERANK, a=1.0, a=NaN, a has NaN",
    "PAGERANK, a=1.0, a=1.0 a=1.0, 2 lines"
  })
  void givesNoTimeForAWrongResult(Workload workload, String first, String second, String cause)
      throws Exception {
    Report report = measure(new Fake("Weft", first, 1), new Fake("Spark", second, 1), 1, workload);

    assertThat(report.passed()).isFalse();
    assertThat(report.toString()).contains(workload + " FAILED", cause).doesNotContain("1.00 |");
  }

  @ParameterizedTest
  @CsvSource({"SORT, a=1 a=2/b=3, a=2/a=1 b=3", "PAGERANK, a=0.3 b=1, b=1 a=0.30000000000000004"})
  void allowsTiesInAnyOrderAndRoundingOfDoubles(Workload workload, String first, String second)
      throws Exception {
    Report report = measure(new Fake("Weft", first, 1), new Fake("Spark", second, 1), 1, workload);

    assertThat(report.passed()).isTrue();
  }

  private Report measure(Engine weft, Engine spark, int runs, Workload... workloads)
      throws Exception {
    Storage storage = new Storage(directory.toString());
    return new Contest(List.of(weft, spark), storage, new Scale(1e-6), 1, runs)
        .measure(List.of(workloads));
  }

  /** Writes {@code result}, in which a slash ends a file, a space a line, and = is a tab. */
  private final class Fake implements Engine {
    private final String name;
    private final String result;
    private final Iterator<Integer> seconds;

    Fake(String name, String result, Integer... seconds) {
      this.name = name;
      this.result = result;
      this.seconds = List.of(seconds).iterator();
    }

    @Override
    public void submit(Run run) throws IOException {
      turns.add(name);
      commit(run.result(), result.replace(' ', '\n').replace('=', '\t').split("/", -1));
      commit(run.nanos(), seconds.next() + "000000000");
    }

    private static void commit(String path, String... parts) throws IOException {
      Path output = Files.createDirectories(StorageTest.local(path));
      for (int i = 0; i < parts.length; i++) {
        Files.writeString(output.resolve("part-" + i), parts[i]);
      }
      Files.createFile(output.resolve("_SUCCESS"));
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
