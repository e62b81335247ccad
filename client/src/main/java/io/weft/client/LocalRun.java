package io.weft.client;

import io.weft.container.ProgramLoader;
import io.weft.master.Engines;
import io.weft.master.Master;
import io.weft.program.Outcome;
import io.weft.program.Program;
import io.weft.program.ProgressTracker;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** Runs a program on threads of the client's own JVM. */
final class LocalRun {
  private static final long REDRAW_MILLIS = 100;

  private LocalRun() {}

  static Outcome run(Submission submission, Terminal terminal) throws IOException {
    LocalAttachments attachments = new LocalAttachments(Path.of(""));
    // Hooks, because the program may end by System.exit or Ctrl-C.
    Runtime.getRuntime().addShutdownHook(new Thread(attachments::close));
    for (Attachment attachment : submission.attachments()) {
      attachments.add(attachment);
    }
    URLClassLoader loader = ProgramLoader.over(submission.jars());
    Master master = Master.local(submission.config(), new Configuration(), loader);
    ProgressTracker tracker = new ProgressTracker();
    master.addListener(tracker);
    Engines.install(master);
    ShutdownHookManager.get().addShutdownHook(master::close, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);

    System.setOut(terminal.programOut());
    System.setErr(terminal.programErr());
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    var unused =
        clock.scheduleWithFixedDelay(
            () -> terminal.show(tracker.progress()),
            REDRAW_MILLIS,
            REDRAW_MILLIS,
            TimeUnit.MILLISECONDS);
    Outcome outcome = new Program(loader, submission.mainClass()).run(submission.arguments());
    clock.shutdown();
    outcome = tracker.conclude(master, outcome);
    terminal.show(tracker.progress());
    return outcome;
  }
}
