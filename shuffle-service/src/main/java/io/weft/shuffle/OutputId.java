package io.weft.shuffle;

import org.jspecify.annotations.Nullable;

/** Names what one attempt of a task wrote. */
public final class OutputId {
  private final int stage;
  private final int task;
  private final int attempt;

  public OutputId(int stage, int task, int attempt) {
    this.stage = stage;
    this.task = task;
    this.attempt = attempt;
  }

  public int stage() {
    return stage;
  }

  public int task() {
    return task;
  }

  public int attempt() {
    return attempt;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof OutputId)) {
      return false;
    }
    OutputId that = (OutputId) other;
    return stage == that.stage && task == that.task && attempt == that.attempt;
  }

  @Override
  public int hashCode() {
    return (stage * 1_000_003 + attempt) * 8191 + task;
  }

  @Override
  public String toString() {
    return "stage " + stage + " task " + task + " attempt " + attempt;
  }
}
