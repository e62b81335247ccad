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

  /**
   * The failures of one task so far.
   *
   * @param cause the one to tell the user
   * @param executor where the last one happened
   * @param time when the last one happened
   */
  record Setback(int failures, Failure cause, ExecutorState executor, long time) {}

  private final int attempts;
  private final LongSupplier clock;

  RetryPolicy(int attempts, LongSupplier clock) {
    this.attempts = attempts;
    this.clock = clock;
  }

  /** Counts a failure against a task, and returns the cause if it gets no further attempt. */
  Optional<Failure> afterFailure(Attempt attempt, Failure failure) {
    Setback earlier = attempt.partition.setback;
    int failures = earlier == null ? 1 : earlier.failures() + 1;
    Failure cause = earlier == null ? failure : moreTelling(earlier.cause(), failure);
    attempt.partition.setback = new Setback(failures, cause, attempt.executor, clock.getAsLong());
    return failures < attempts && failure.code().retryable()
        ? Optional.empty()
        : Optional.of(cause);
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

  /** A repeat may be a mere effect of the first failure, and a lost executor explains little. */
  private static Failure moreTelling(Failure first, Failure later) {
    return later.code() == first.code() || later.code() == ErrorCode.EXECUTOR_LOST ? first : later;
  }
}
