package io.weft.executor.storage;

import io.weft.event.TaskId;
import io.weft.executor.task.Task;
import io.weft.io.Io;
import io.weft.shuffle.OutputId;
import java.nio.file.Path;

/** What a task has left on its node for later stages. */
public record StoredOutput(long fingerprint, long[] partitionBytes) {
  /** Returns the file for the output of {@code task}, which no other attempt shares. */
  public static Path pathOf(Task task) {
    TaskId id = task.id();
    return Io.get(
        () -> task.files().create(new OutputId(id.stage(), id.partition(), id.attempt())));
  }
}
