package io.weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.it.programs.ShuffleTwice;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ShuffleServiceIT {
  @RegisterExtension static final TestCluster racks = TestCluster.racks();
  @RegisterExtension static final TestCluster stock = TestCluster.stock();

  @Test
  void theServiceServesWhatAKilledExecutorWrote() throws Exception {
    Run run = killWriter(racks);

    assertThat(run.succeeds()).contains("sum 49995000", "map tasks 0", "read locally 0");
    assertThat(Long.parseLong(run.awaitMatch("fetched (\\d+)"))).isPositive();
  }

  @Test
  void withoutTheServiceItsMapTasksRunAgain() throws Exception {
    assertThat(killWriter(stock).succeeds()).contains("sum 49995000", "map tasks 4");
  }

  /** The next executor has to start on another host, where it cannot read the files itself. */
  private static Run killWriter(TestCluster cluster) throws Exception {
    Run run = cluster.run(List.of("--executors=1"), ShuffleTwice.class);
    cluster.fill(run.awaitMatch("writer \\d+ on (.*)\n"));
    long writer = Long.parseLong(run.awaitMatch("writer (\\d+) "));
    assertThat(ProcessHandle.of(writer).orElseThrow().destroyForcibly()).isTrue();
    assertThat(run.awaitMatch("lost (.*)\n")).contains("SIGKILL");
    return run;
  }
}
