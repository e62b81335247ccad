package io.weft;

import io.weft.plan.CurrentTask;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The task attempt that a function is running in. */
public interface TaskContext {
  /** Returns the task of the current thread, or null outside a task. */
  static @Nullable TaskContext get() {
    return CurrentTask.get();
  }

  /** Returns the partition that the current thread computes, or 0 outside a task. */
  static int getPartitionId() {
    TaskContext task = get();
    return task == null ? 0 : task.partitionId();
  }

  /** Returns the id of the task's stage. */
  int stageId();

  /** Returns the partition that the task computes. */
  int partitionId();

  /** Returns how many attempts at this task were launched before this one. */
  int attemptNumber();

  /** Returns whether the task was told to stop. A function that runs for long should then end. */
  boolean isInterrupted();

  /** Calls {@code listener} when the task ends, well or not. The last one added is called first. */
  void addTaskCompletionListener(Consumer<TaskContext> listener);
}
