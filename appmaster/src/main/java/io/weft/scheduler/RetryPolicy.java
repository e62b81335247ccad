package io.weft.scheduler;

import io.weft.ErrorCode;
import io.weft.protocol.Failure;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Decides how often a task is tried again after its own failures and after losses of output. */
final class RetryPolicy {
  /** How often readers may find one output gone and have it computed again. */
  static final int RECOVERIES = 4;

  /** Where and when a task last failed. */
  record Setback(ExecutorState executor, long time) {}

  private final int attempts;
  private final LongSupplier clock;

  RetryPolicy(int attempts, LongSupplier clock) {
    this.attempts = attempts;
    this.clock = clock;
  }

  /** Counts a failure against a task, and returns whether it gets another attempt. */
  boolean allowsRetry(Attempt attempt, Failure failure) {
    Partition partition = attempt.partition;
    if (!attempt.executor.gone) {
      partition.setback = new Setback(attempt.executor, clock.getAsLong());
    }
    return ++partition.failures < attempts && failure.code().retryable();
  }

  /**
   * Counts a loss against the outputs that are {@code gone}, and returns a failure if the one that
   * a reader {@code missed} is not worth another recovery.
   */
  Optional<Failure> afterLoss(Partition missed, List<Partition> gone, String reason) {
    gone.forEach(partition -> partition.losses++);
    if (missed.losses <= RECOVERIES) {
      return Optional.empty();
    }
    String message =
        "The output of %s was lost %d times. The last time: %s"
            .formatted(missed, missed.losses, reason);
    return Optional.of(Failure.of(ErrorCode.OUTPUT_LOST, message));
  }
}
