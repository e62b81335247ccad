package io.weft.executor.memory;

/** The memory of one operator, which reports what it holds and spills when that is too much. */
public final class Budget {
  /** Smaller changes are not worth the pool's lock. */
  private static final long GRAIN_BYTES = 64 << 10;

  private final TaskMemory task;
  private final long limit;
  private long reported;

  Budget(TaskMemory task, long limit) {
    this.task = task;
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  /** Notes that the operator now holds {@code bytes}, and returns whether it may. */
  public boolean hold(long bytes) {
    if (Math.abs(bytes - reported) >= GRAIN_BYTES) {
      report(bytes);
    }
    return bytes <= limit;
  }

  /** Notes that the operator holds nothing. The budget can be used again. */
  public void release() {
    report(0);
  }

  private void report(long bytes) {
    task.adjust(bytes - reported);
    reported = bytes;
  }
}
