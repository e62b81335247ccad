package io.weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.it.programs.KeysAcrossJvms;
import io.weft.it.programs.LoseEverything;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What only several processes can show of keys, broadcasts, accumulators and checkpoints. */
class DatasetsIT {
  @RegisterExtension static final TestCluster cluster = TestCluster.racks();

  private static final List<String> TWO_EXECUTORS = List.of("--executors=2");
  private static final String TOTALS = "[24995000, 25000000]";

  @Test
  void equalKeysMeetWhicheverJvmMadeThem() throws Exception {
    assertThat(cluster.run(TWO_EXECUTORS, KeysAcrossJvms.class).succeeds())
        .containsExactly(
            "groups {8=12}",
            "processes [2]",
            "reduced {8=12}",
            "joined 768",
            "distinct 12",
            "values {restored Holder[list=[a], map={b=1}, view=[2]]=8}",
            "broadcast {true=8}",
            "UNSUPPORTED_KEY io.weft.it.programs.KeysAcrossJvms$NoEquals",
            "UNSUPPORTED_KEY io.weft.it.programs.KeysAcrossJvms$Unstable");
  }

  @Test
  void nothingBeforeACheckpointRunsAgainWhenAllElseIsLost() throws Exception {
    assertThat(cluster.run(TWO_EXECUTORS, LoseEverything.class, "checkpoint").succeeds())
        .contains("before " + TOTALS, "after " + TOTALS, "tasks of the first stage 0")
        .doesNotContain("deleted 0");
  }

  @Test
  void withNoCheckpointAllRunsAgainAndAnAccumulatorStaysExact() throws Exception {
    assertThat(cluster.run(TWO_EXECUTORS, LoseEverything.class).succeeds())
        .contains("after " + TOTALS, "tasks of the first stage 4", "mapped 10000");
  }
}
