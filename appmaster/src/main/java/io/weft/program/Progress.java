package io.weft.program;

import java.util.List;

/**
 * How far an application has come.
 *
 * @param running the stages that run now, oldest first
 * @param stages the number of stages that have finished
 * @param tasks the number of task attempts that have succeeded
 * @param failedTasks the number of task attempts that have failed
 * @param executors the number of executors that are ready now
 */
public record Progress(
    List<Running> running, int stages, long tasks, long failedTasks, int executors) {
  /** Nothing has run yet. */
  public static final Progress NONE = new Progress(List.of(), 0, 0, 0, 0);

  /** A stage with {@code done} of its {@code tasks} behind it. */
  public record Running(int stage, String name, int done, int tasks) {}
}
