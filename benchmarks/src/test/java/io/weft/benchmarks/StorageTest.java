package io.weft.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.benchmarks.workload.Dataset;
import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StorageTest {
  private static final Scale SCALE = new Scale(0.0001);

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"WORDCOUNT", "SORT", "JOIN", "PAGERANK"})
  void theSeedDecidesTheData(Workload workload) throws IOException {
    Run run = prepare("a", workload, 1);
    Run sameSeed = prepare("b", workload, 1);
    Run otherSeed = prepare("a", workload, 2);

    for (Dataset dataset : workload.inputs()) {
      assertThat(linesOf(run, dataset))
          .hasSize(dataset.rows(SCALE))
          .isEqualTo(linesOf(sameSeed, dataset))
          .isNotEqualTo(linesOf(otherSeed, dataset));
    }
  }

  @Test
  void keepsDataBetweenRuns() throws IOException {
    Run run = prepare("a", Workload.SORT, 1);
    Files.writeString(local(run.input(Dataset.RECORDS)).resolve("part-0"), "kept\n");

    assertThat(linesOf(prepare("a", Workload.SORT, 1), Dataset.RECORDS)).startsWith("kept");
  }

  static List<String> linesOf(Run run, Dataset dataset) throws IOException {
    List<String> lines = new ArrayList<>();
    for (int part = 0; part < Workload.PARTITIONS; part++) {
      lines.addAll(Files.readAllLines(local(run.input(dataset)).resolve("part-" + part)));
    }
    return lines;
  }

  static Path local(String qualified) {
    return Path.of(qualified.substring("file:".length()));
  }

  private Run prepare(String name, Workload workload, long seed) throws IOException {
    return new Storage(directory.resolve(name).toString()).prepare(workload, SCALE, seed);
  }
}
