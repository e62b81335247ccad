package io.weft.executor.memory;

import io.weft.event.TaskId;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The memory that an executor's operators and cache share. Operators always get what their budgets
 * allow, and the cache has the rest. Every cached block is on disk too, so eviction only forgets.
 */
public final class MemoryPool {
  private record Block(List<byte[]> frames, long bytes) {}

  private final long capacity;
  private final Map<TaskId, Block> blocksByLastUse = new LinkedHashMap<>(16, 0.75f, true);
  private long working;
  private long cached;

  public MemoryPool(long capacity) {
    this.capacity = capacity;
  }

  /** Counts memory that an operator takes or, if negative, gives back. */
  synchronized void adjust(long bytes) {
    working += bytes;
    evict();
  }

  /** Keeps the frames that {@code writer} cached, for as long as there is room. */
  public synchronized void keep(TaskId writer, List<byte[]> frames) {
    long bytes = frames.stream().mapToLong(frame -> frame.length).sum();
    blocksByLastUse.put(writer, new Block(frames, bytes));
    cached += bytes;
    evict();
  }

  public synchronized Optional<List<byte[]>> find(TaskId writer) {
    return Optional.ofNullable(blocksByLastUse.get(writer)).map(Block::frames);
  }

  public synchronized void dropStage(int stage) {
    for (var blocks = blocksByLastUse.entrySet().iterator(); blocks.hasNext(); ) {
      Map.Entry<TaskId, Block> block = blocks.next();
      if (block.getKey().stage() == stage) {
        cached -= block.getValue().bytes();
        blocks.remove();
      }
    }
  }

  private void evict() {
    Iterator<Block> oldestFirst = blocksByLastUse.values().iterator();
    while (working + cached > capacity && oldestFirst.hasNext()) {
      cached -= oldestFirst.next().bytes();
      oldestFirst.remove();
    }
  }
}
