package io.weft.plan;

import io.weft.TaskContext;
import org.jspecify.annotations.Nullable;

/** The task that the current thread runs. */
public final class CurrentTask {
  private static final ThreadLocal<@Nullable TaskContext> CURRENT = new ThreadLocal<>();

  private CurrentTask() {}

  public static @Nullable TaskContext get() {
    return CURRENT.get();
  }

  public static void set(TaskContext task) {
    CURRENT.set(task);
  }

  public static void clear() {
    CURRENT.remove();
  }
}
