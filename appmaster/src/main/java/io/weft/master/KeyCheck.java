package io.weft.master;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.plan.TaskNotes;
import io.weft.protocol.Failure;
import io.weft.protocol.TaskReport;
import io.weft.scheduler.Signal;

/**
 * Turns a task's success into a failure if the keys that it sampled hash differently in this JVM.
 * That happens before the scheduler sees the report, so no job can ever read such output.
 */
final class KeyCheck {
  private KeyCheck() {}

  static Signal apply(Signal signal, ClassLoader loader) {
    return signal instanceof Signal.TasksEnded ended
        ? new Signal.TasksEnded(
            ended.executor(),
            ended.reports().stream().map(report -> check(report, loader)).toList())
        : signal;
  }

  private static TaskReport check(TaskReport report, ClassLoader loader) {
    if (!(report.outcome() instanceof TaskReport.Success success)) {
      return report;
    }
    try {
      TaskNotes.decode(success.notes()).ifPresent(notes -> notes.verifyKeys(loader));
      return report;
    } catch (RuntimeException | LinkageError e) {
      Failure failure =
          e instanceof WeftException known
              ? Failure.of(known.code(), String.valueOf(known.getMessage()))
              : Failure.of(ErrorCode.UNSUPPORTED_KEY, "A key cannot be hashed in the driver: " + e);
      return new TaskReport(report.task(), new TaskReport.Failed(failure), report.metrics());
    }
  }
}
