package io.weft.scheduler;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One task of a stage, through all its attempts. {@link Demand} has the table of its states. */
final class Partition {
  /**
   * What the accepted attempt left.
   *
   * @param node holds its file, or is null for a result or for output with no records
   */
  record Output(int attempt, ExecutorState writer, @Nullable Node node) {}

  final StageState stage;
  final int index;

  /** The cached partitions that it reads. */
  final List<Partition> cached;

  /** The open partitions that read this cached one. */
  final Set<Partition> readers = new LinkedHashSet<>();

  /** Its place in the backlog, while it waits for a core. */
  @Nullable Ticket ticket;

  /** The only attempt whose report counts. */
  @Nullable Attempt attempt;

  int attemptsMade;

  @Nullable Output output;

  /** The {@link Outputs#version} at which its output last came, went or moved. */
  long changedAt;

  /** What its output was, which is remembered even when the output is gone. */
  Versions.@Nullable Version version;

  /** How often readers have found its output gone, since it became wanted. */
  int losses;

  /** Its failures since it was opened, if it has had any. */
  RetryPolicy.@Nullable Setback setback;

  Partition(StageState stage, int index, List<Partition> cached) {
    this.stage = stage;
    this.index = index;
    this.cached = cached;
  }

  Stage.Input input() {
    return stage.stage.inputs().get(index);
  }

  boolean isWanted() {
    return stage.isWantedWhole() || !readers.isEmpty();
  }

  boolean isOpen() {
    return stage.open.get(index);
  }

  /** Returns the node that holds its output, if there is a file. */
  @Nullable Node node() {
    return output == null ? null : output.node();
  }

  @Override
  public String toString() {
    return "task " + index + " of " + stage;
  }
}
