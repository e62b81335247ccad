package io.weft.master;

import io.weft.WeftException;
import io.weft.event.TaskId;
import io.weft.parcel.Parcel;
import io.weft.plan.Closures;
import io.weft.protocol.Failure;
import io.weft.protocol.TaskReport;
import io.weft.scheduler.Job;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Where the scheduler's thread leaves a job's results for the program's thread. */
final class RunningJob {
  /** The result that counts for one task. */
  record Result(TaskId task, Parcel records, long heapBytes) {}

  private final Job job;
  private final boolean accumulates;
  private final ResultLimit limit;
  private final Result[] results;
  private final CompletableFuture<Optional<Failure>> ending = new CompletableFuture<>();

  private int finished;
  private long heapBytes;
  private Optional<Failure> excess = Optional.empty();

  RunningJob(Job job, boolean accumulates, ResultLimit limit) {
    this.limit = limit;
    this.job = job;
    this.accumulates = accumulates;
    this.results = new Result[job.result().inputs().size()];
  }

  Job job() {
    return job;
  }

  /** Returns whether what the tasks of its last stage add to accumulators counts. */
  boolean accumulates() {
    return accumulates;
  }

  void accept(TaskId task, TaskReport.Returned returned) {
    Result replaced = results[task.partition()];
    results[task.partition()] = new Result(task, returned.records(), returned.heapBytes());
    finished += replaced == null ? 1 : 0;
    heapBytes += returned.heapBytes() - (replaced == null ? 0 : replaced.heapBytes());
    if (excess.isEmpty()) {
      excess = limit.check(job.name(), heapBytes, finished, results.length);
    }
  }

  /** Returns why the job must fail, if its results have been too large. */
  Optional<Failure> excess() {
    return excess;
  }

  void end(Optional<Failure> failure) {
    ending.complete(failure.or(this::excess));
  }

  /**
   * Waits for the job to end. An interrupt calls {@code cancel}, and stays set.
   *
   * @throws WeftException if the job failed
   */
  List<Result> await(ClassLoader loader, Runnable cancel) {
    try {
      ending.get();
    } catch (InterruptedException e) {
      cancel.run();
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw new IllegalStateException("A job ends with a value, even when it fails", e);
    }
    Optional<Failure> failure = ending.join();
    if (failure.isPresent()) {
      throw new WeftException(
          failure.get().code(), failure.get().message(), cause(failure.get(), loader));
    }
    return List.of(results);
  }

  private static @Nullable Throwable cause(Failure failure, ClassLoader loader) {
    try {
      return failure.cause().length == 0
          ? null
          : (Throwable) Closures.deserialize(failure.cause(), loader, tally -> {});
    } catch (WeftException unreadable) {
      return null; // The message says all that the program needs.
    }
  }
}
