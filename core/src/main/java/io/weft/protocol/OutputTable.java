package io.weft.protocol;

import java.util.List;

/**
 * Where the outputs of a stage's tasks are.
 *
 * @param hostIndexes for each task, its place in {@code hosts}, or {@link #MISSING} or {@link
 *     #EMPTY}
 * @param attempts for each task, the attempt whose output counts
 */
public record OutputTable(int stage, List<BlockHost> hosts, int[] hostIndexes, int[] attempts) {
  /** The task has no output at present, so no task that is launched with this table reads it. */
  public static final int MISSING = -1;

  /** The task gave no records. It left no file, so there is nothing to read or to lose. */
  public static final int EMPTY = -2;
}
