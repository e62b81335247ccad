package io.weft.benchmarks.chains;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/**
 * Runs random chains in local mode, against plain collections. {@code -Dchains=2000} runs more of
 * them in each test, and {@code -Dseed=N} starts at the seed that a failure has named.
 */
class ChainsTest {
  private static final int CHAINS = Integer.getInteger("chains", 80);

  @Test
  void matchTheModelWithRoomToSpare() {
    assertThat(chainsThatSpill("64m", 0)).isZero();
  }

  @Test
  void matchTheModelWithLittleMemory() {
    assertThat(chainsThatSpill("48k", 1_000_000)).isGreaterThan(CHAINS / 4);
  }

  @Test
  void matchTheModelWithNextToNoMemory() {
    assertThat(chainsThatSpill("8k", 2_000_000)).isGreaterThan(CHAINS / 2);
  }

  /** Verifies the chains from {@code firstSeed} on, and returns how many of them spilled. */
  private static int chainsThatSpill(String taskMemory, long firstSeed) {
    long first = Long.getLong("seed", firstSeed);
    LongAdder spilledBytes = new LongAdder();
    int spilling = 0;
    try (WeftContext weft =
        WeftContext.local(Map.of("weft.local.threads", "2", "weft.task.memory", taskMemory))) {
      weft.addListener(
          event -> {
            if (event instanceof Event.TaskEnded task) {
              spilledBytes.add(task.metrics().spilledBytes());
            }
          });
      for (long seed = first; seed < first + CHAINS; seed++) {
        Generator.chain(seed, Dialect.WEFT).verify(new OnWeft(weft));
        spilling += Long.signum(spilledBytes.sumThenReset());
      }
    }
    return spilling;
  }
}
