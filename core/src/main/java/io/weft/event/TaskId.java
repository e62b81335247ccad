package io.weft.event;

/** One attempt at one partition of a stage. Attempts count from 0 and are never reused. */
public record TaskId(int stage, int partition, int attempt) {
  @Override
  public String toString() {
    return "task " + partition + " of stage " + stage + " (attempt " + (attempt + 1) + ")";
  }
}
