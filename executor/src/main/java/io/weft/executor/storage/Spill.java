package io.weft.executor.storage;

import io.weft.executor.task.Task;
import io.weft.io.Io;
import io.weft.shuffle.BlockStream;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A scratch file of rows in partitions: written once, then read any number of times. */
public final class Spill {
  private final Task task;
  private final Path path;
  private final Closeable deletion;
  private final PartitionedWriter writer;
  private long[] sizes = {};

  /** Creates a spill that lasts until it is deleted or its task ends. */
  public Spill(Task task, int partitions) {
    Path file = Io.get(task.files()::scratch);
    this.task = task;
    this.path = file;
    this.deletion = task.own(() -> Files.deleteIfExists(file));
    this.writer = new PartitionedWriter(task, file, partitions, task.memory().newSpillBudget());
  }

  public PartitionedWriter writer() {
    return writer;
  }

  /** Ends the writing. */
  public void finish() {
    sizes = writer.finish();
    task.counters().spilled += Arrays.stream(sizes).sum();
  }

  public Pages read(int partition) {
    if (sizes[partition] == 0) {
      return () -> null;
    }
    return new BlockPages(
        task, Io.get(() -> BlockStream.ofFile(path, partition, partition + 1)), true);
  }

  public void delete() {
    task.close(deletion);
  }
}
