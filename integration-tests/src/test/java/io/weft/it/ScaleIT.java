package io.weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.it.programs.LargeData;
import io.weft.it.programs.LongLoop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The runs of {@code scripts/scale-test}, made smaller, with YARN's memory checks on. */
class ScaleIT {
  @RegisterExtension static final TestCluster cluster = TestCluster.stock();

  @Test
  void moreDataThanTheContainersHoldNeedsNoSetting() throws Exception {
    List<String> smallest =
        List.of("--executors=1", "--executor-memory=512m", "--driver-memory=512m");
    String[] arguments =
        "300 /large write sort group join distinct hot-key block collect".split(" ", -1);
    List<String> lines = cluster.run(smallest, LargeData.class, arguments).succeeds();

    assertThat(lines).filteredOn(line -> line.contains(": right, 0 failed tasks")).hasSize(8);
    assertThat(lines).noneMatch(line -> line.matches("(group|join|hot-key): .* 0 MB spilled.*"));
    assertThat(lines)
        .anyMatch(line -> line.matches("The result of collect at .* about \\d{3} MB.*"));
  }

  @Test
  void aLongLoopKeepsTheFilesOfItsLastRoundsOnly() throws Exception {
    List<String> lines = cluster.run(List.of("--executors=1"), LongLoop.class, "400").succeeds();
    List<Integer> localKilobytes =
        lines.subList(1, 11).stream()
            .map(line -> Integer.valueOf(line.split("\t", -1)[3]))
            .toList();

    assertThat(lines).endsWith("values {400=20000}");
    // The first tenth has no checkpoint, so it holds the files of all its rounds.
    assertThat(localKilobytes.get(9)).isPositive().isLessThan(5 * localKilobytes.get(0));
  }
}
