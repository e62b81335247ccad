package io.weft.scheduler;

import io.weft.ErrorCode;
import io.weft.protocol.Failure;
import java.util.Optional;

/** Decides when executors have failed so often, with no task done meanwhile, that jobs give up. */
final class LossBudget {
  private int losses;
  private boolean anyCameUp;

  void onExecutorReady() {
    anyCameUp = true;
  }

  void onProgress() {
    losses = 0;
  }

  /** Counts a loss that the cluster did not cause, and returns a failure if it is one too many. */
  Optional<Failure> spend(String reason, int fleetSize) {
    // If none ever started, the fault is in how they are launched, and one round shows that.
    int limit = anyCameUp ? 2 * fleetSize + 8 : fleetSize + 2;
    if (++losses < limit) {
      return Optional.empty();
    }
    String summary =
        anyCameUp
            ? losses + " executors were lost while no task finished."
            : "No executor could be started in " + losses + " tries.";
    losses = 0;
    return Optional.of(Failure.of(ErrorCode.EXECUTOR_LOST, summary + " The last one: " + reason));
  }
}
