package io.weft.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A request to compute some partitions.
 *
 * @param terminal the step that returns or writes them
 */
public record Action(Node terminal, List<Integer> partitions, Kind kind) {
  /** How far the work of an action reaches. */
  public enum Kind {
    /** Nothing leaves the engine before the action returns. */
    PURE,
    /** Its tasks have effects of their own. */
    EFFECTFUL,
    /** It reads a {@linkplain Source#thinnedSplit thinned} source, so accumulators leave it out. */
    THINNED
  }

  public static Action onAll(Node terminal, Kind kind) {
    return new Action(terminal, IntStream.range(0, terminal.partitions()).boxed().toList(), kind);
  }
}
