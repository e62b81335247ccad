package io.weft.scheduler;

/** Decides how many tasks of a stage may wait on an executor, from how long they have taken. */
final class QueueDepth {
  /** Work to keep in hand for each core: many round trips' worth, but little to take back. */
  private static final long COVER_NANOS = 20_000_000;

  static final int MAX_PER_CORE = 256;

  private long typicalNanos = -1;

  void observe(long runNanos) {
    typicalNanos = typicalNanos < 0 ? runNanos : (3 * typicalNanos + runNanos) / 4;
  }

  /** Returns the depth for each core. Until one has finished, tasks are taken to be long. */
  int perCore() {
    if (typicalNanos < 0) {
      return 1;
    }
    return (int) Math.max(1, Math.min(MAX_PER_CORE, COVER_NANOS / Math.max(1, typicalNanos)));
  }
}
