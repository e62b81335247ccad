package io.weft.executor.memory;

import io.weft.frame.Page;
import io.weft.frame.RecordWriter;

/** What one task holds of the pool. Only the task's thread uses it. */
public final class TaskMemory implements AutoCloseable {
  /** Keeps every array that an operator grows, even by doubling, under Java's limit. */
  private static final long MAX_BUDGET_BYTES = 1L << 30;

  private final MemoryPool pool;
  private final long budgetBytes;
  private long held;
  private long peak;

  public TaskMemory(MemoryPool pool, long budgetBytes) {
    this.pool = pool;
    this.budgetBytes = Math.min(budgetBytes, MAX_BUDGET_BYTES);
  }

  /** Returns one operator's budget. */
  public Budget newBudget() {
    return new Budget(this, budgetBytes);
  }

  /** Returns a budget for the buffers through which an operator spills. */
  public Budget newSpillBudget() {
    return new Budget(this, budgetBytes / 4);
  }

  /** Returns a copy of {@code page} for the caller to count, keep and then {@link #recycle}. */
  public Page keep(Page page) {
    int length = page.length();
    if (length < RecordWriter.FRAME_BYTES || length > MemoryPool.PAGE_BYTES) {
      return page.copy();
    }
    byte[] bytes = pool.takeSparePage().orElseGet(() -> new byte[MemoryPool.PAGE_BYTES]);
    System.arraycopy(page.bytes(), 0, bytes, 0, length);
    return new Page(bytes, length, page.count());
  }

  /** Takes back the array of a kept page, which nothing may read afterwards. */
  public void recycle(byte[] page) {
    if (page.length == MemoryPool.PAGE_BYTES) {
      pool.addSparePage(page);
    }
  }

  public long peakBytes() {
    return peak;
  }

  @Override
  public void close() {
    adjust(-held);
  }

  void adjust(long bytes) {
    if (bytes != 0) {
      held += bytes;
      peak = Math.max(peak, held);
      pool.adjust(bytes);
    }
  }
}
