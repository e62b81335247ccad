package io.weft.master;

import java.time.Duration;

/**
 * Prompts the garbage collector, which is what finds the shuffles, caches, checkpoints and
 * broadcasts that the program has let go. A driver that allocates little would seldom run it.
 */
final class Collector {
  private static final long ROUTINE_GAP_NANOS = Duration.ofSeconds(30).toNanos();

  private long lastEnd = System.nanoTime();
  private long lastNanos;

  /** Collects now and then, in at most a hundredth of the time. */
  void afterJob() {
    collectUnlessWithin(100, ROUTINE_GAP_NANOS);
  }

  /** Collects in at most a tenth of the time, since there is sure to be something to find. */
  void afterCut() {
    collectUnlessWithin(10, 0);
  }

  private synchronized void collectUnlessWithin(int pauses, long gapNanos) {
    long start = System.nanoTime();
    if (start - lastEnd >= Math.max(pauses * lastNanos, gapNanos)) {
      System.gc();
      lastEnd = System.nanoTime();
      lastNanos = lastEnd - start;
    }
  }
}
