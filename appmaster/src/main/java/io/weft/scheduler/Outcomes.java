package io.weft.scheduler;

import io.weft.ErrorCode;
import io.weft.event.Event.Ending;
import io.weft.event.TaskId;
import io.weft.event.TaskMetrics;
import io.weft.protocol.Failure;
import io.weft.protocol.TaskReport;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What follows from the end of a partition's current attempt. */
final class Outcomes {
  private final Attempts attempts;
  private final Outputs outputs;
  private final Stages stages;
  private final Jobs jobs;
  private final RetryPolicy retries;
  private final Outbox outbox;

  Outcomes(
      Attempts attempts,
      Outputs outputs,
      Stages stages,
      Jobs jobs,
      RetryPolicy retries,
      Outbox outbox) {
    this.attempts = attempts;
    this.outputs = outputs;
    this.stages = stages;
    this.jobs = jobs;
    this.retries = retries;
    this.outbox = outbox;
  }

  void on(Attempt attempt, TaskReport report) {
    TaskReport.Outcome outcome = report.outcome();
    if (outcome instanceof TaskReport.Stored stored) {
      onStored(attempt, stored, report.metrics());
    } else if (outcome instanceof TaskReport.Returned returned) {
      accept(attempt, returned, null, report.metrics());
    } else if (outcome instanceof TaskReport.Failed failed) {
      onFailed(attempt, failed.failure(), report.metrics());
    } else if (outcome instanceof TaskReport.InputLost lost) {
      attempts.end(attempt, Ending.KILLED, lost.reason(), report.metrics());
      onInputLost(attempt, lost);
    } else {
      attempts.end(attempt, Ending.KILLED, "It was taken back", report.metrics());
    }
  }

  /** Ends an executor's attempts. Only those that had a core can be to blame for its end. */
  void onExecutorLost(ExecutorState executor, String reason, boolean blameless) {
    List<TaskId> running = List.copyOf(executor.running.keySet());
    List<TaskId> queued = List.copyOf(executor.queued.keySet());
    running.forEach(task -> onTaskLost(executor, task, reason, blameless));
    queued.forEach(task -> onTaskLost(executor, task, reason, /* blameless= */ true));
  }

  private void onTaskLost(ExecutorState executor, TaskId task, String reason, boolean blameless) {
    Attempt attempt = attempts.claim(executor, task).orElse(null);
    if (attempt == null) {
      return;
    }
    if (blameless) {
      attempts.end(attempt, Ending.KILLED, reason, TaskMetrics.NONE);
    } else {
      String message =
          "Executor %d on %s was lost while it ran %s: %s"
              .formatted(executor.id, executor.place.host(), attempt.partition, reason);
      onFailed(attempt, Failure.of(ErrorCode.EXECUTOR_LOST, message), TaskMetrics.NONE);
    }
  }

  private void onStored(Attempt attempt, TaskReport.Stored stored, TaskMetrics metrics) {
    Partition partition = attempt.partition;
    Versions.Change change = Versions.compare(partition, stored.fingerprint());
    if (change.pinnedBy() != null) {
      Failure failure = notRepeatable(partition, change.pinnedBy());
      attempts.end(attempt, Ending.FAILED, failure.message(), metrics);
      jobs.failThoseThatNeed(partition, failure);
      return;
    }
    Versions.adopt(partition, stored.fingerprint());
    boolean empty = Arrays.stream(stored.partitionBytes()).allMatch(bytes -> bytes == 0);
    accept(attempt, stored, empty ? null : attempt.executor.node, metrics);
    rollBack(partition, change.outdated());
  }

  private void accept(
      Attempt attempt, TaskReport.Success success, @Nullable Node node, TaskMetrics metrics) {
    Partition partition = attempt.partition;
    attempts.end(attempt, Ending.SUCCEEDED, "", metrics);
    outputs.put(partition, new Partition.Output(attempt.id.attempt(), attempt.executor, node));
    outbox.add(new Command.Accept(attempt.id, success));
    partition.stage.queueDepth.observe(metrics.runNanos());
    jobs.endIfComplete(partition.stage);
  }

  private void rollBack(Partition changed, List<Partition> outdated) {
    Map<StageState, Job> irrevocable = new LinkedHashMap<>();
    for (Partition partition : outdated) {
      attempts.kill(partition, "Its input has changed");
      outputs.drop(partition);
      Versions.erase(partition);
      Job job = partition.stage.job;
      if (job != null && !job.revocable()) {
        irrevocable.put(partition.stage, job);
      }
    }
    irrevocable.forEach(
        (result, job) -> jobs.fail(List.of(result), notRepeatable(changed, job.name())));
  }

  private void onFailed(Attempt attempt, Failure failure, TaskMetrics metrics) {
    attempts.end(attempt, Ending.FAILED, failure.message(), metrics);
    retries
        .afterFailure(attempt, failure)
        .ifPresent(cause -> jobs.failThoseThatNeed(attempt.partition, cause));
  }

  private void onInputLost(Attempt reader, TaskReport.InputLost lost) {
    Partition producer = stages.find(lost.producer()).orElse(null);
    if (producer != null && producer.changedAt > reader.launchedAt) {
      return; // Old news: that output has been dropped, or has a new server, since the launch.
    }
    Node node = producer == null ? null : producer.node();
    if (producer == null || node == null) {
      String message = reader.id + " missed the file of " + lost.producer() + ", which left none";
      jobs.failThoseThatNeed(reader.partition, Failure.of(ErrorCode.INTERNAL, message));
      return;
    }
    List<Partition> gone = lost.hostUnreachable() ? List.copyOf(node.outputs) : List.of(producer);
    gone.forEach(outputs::drop);
    retries
        .afterLoss(producer, gone, lost.reason())
        .ifPresent(failure -> jobs.failThoseThatNeed(producer, failure));
  }

  private static Failure notRepeatable(Partition partition, String job) {
    String message =
        """
        The output of %s was computed again and came out different, but the job '%s' has already \
        acted on the first version. Make the functions of that stage repeatable (seed random \
        numbers by partition, and do not read the clock or data that changes), or save its \
        records to files and read them from there.\
        """;
    return Failure.of(ErrorCode.OUTPUT_NOT_REPEATABLE, message.formatted(partition, job));
  }
}
