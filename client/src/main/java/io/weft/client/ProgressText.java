package io.weft.client;

import io.weft.program.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Puts progress into words and bars. */
final class ProgressText {
  /** A bar that wrapped could not be erased, so each fits the narrowest usual terminal. */
  private static final int COLUMNS = 79;

  private static final int BAR_WIDTH = 20;
  private static final int MOST_STAGES = 5;

  private ProgressText() {}

  static List<String> bars(Progress progress) {
    List<String> lines = new ArrayList<>();
    for (Progress.Running stage : shown(progress)) {
      int filled = (int) ((long) BAR_WIDTH * stage.done() / Math.max(1, stage.tasks()));
      String line = "[" + "#".repeat(filled) + " ".repeat(BAR_WIDTH - filled) + "] " + stage(stage);
      lines.add(line.substring(0, Math.min(line.length(), COLUMNS)));
    }
    if (!lines.isEmpty()) {
      lines.add(context(progress));
    }
    return lines;
  }

  static String line(Progress progress) {
    return shown(progress).stream().map(ProgressText::stage).collect(Collectors.joining("; "))
        + (" (" + context(progress) + ")");
  }

  static String summary(Progress progress, long millis) {
    return String.format(
        Locale.ROOT,
        "Finished in %.1f s: %s, %s%s",
        millis / 1000.0,
        count(progress.stages(), "stage"),
        count(progress.tasks(), "task"),
        failures(progress));
  }

  private static List<Progress.Running> shown(Progress progress) {
    return progress.running().stream().limit(MOST_STAGES).toList();
  }

  private static String stage(Progress.Running stage) {
    return stage.done()
        + "/"
        + stage.tasks()
        + " tasks of stage "
        + stage.stage()
        + ", "
        + stage.name();
  }

  private static String context(Progress progress) {
    return count(progress.executors(), "executor")
        + (", " + count(progress.stages(), "stage") + " done")
        + failures(progress);
  }

  private static String failures(Progress progress) {
    return progress.failedTasks() == 0
        ? ""
        : ", " + count(progress.failedTasks(), "failed attempt");
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
