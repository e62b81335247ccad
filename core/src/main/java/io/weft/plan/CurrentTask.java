package io.weft.plan;

import io.weft.TaskContext;
import io.weft.codec.Scope;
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

  /** Returns a scope for a function that encodes or decodes values itself. */
  public static Scope newScope() {
    return new Scope(Thread.currentThread().getContextClassLoader());
  }

  public static void clear() {
    CURRENT.remove();
  }
}
