package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.yarn.Staging;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * The client's duty to leave nothing behind. Unless it lets go of the application, that is killed
 * and its files are removed when the client ends, be it by an error or by Ctrl-C.
 */
final class Custody implements AutoCloseable {
  private static final long HOOK_SECONDS = 60;

  private final Yarn yarn;
  private final ApplicationId application;
  private final Staging staging;
  private final Configuration hadoop;
  private final Terminal terminal;
  private boolean submitted;
  private boolean over;

  Custody(
      Yarn yarn,
      ApplicationId application,
      Staging staging,
      Configuration hadoop,
      Terminal terminal) {
    this.yarn = yarn;
    this.application = application;
    this.staging = staging;
    this.hadoop = hadoop;
    this.terminal = terminal;
    ShutdownHookManager.get()
        .addShutdownHook(
            this::close, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1, HOOK_SECONDS, TimeUnit.SECONDS);
  }

  synchronized void submit(ApplicationSubmissionContext context) throws IOException, YarnException {
    if (over) {
      throw new WeftException(ErrorCode.CANCELLED, "Stopped before the application was submitted.");
    }
    yarn.submit(context);
    submitted = true;
  }

  /** The application is detached, or its master has cleaned up. */
  synchronized void letGo() {
    over = true;
  }

  @Override
  public synchronized void close() {
    if (over) {
      return;
    }
    over = true;
    try {
      if (submitted) {
        if (!Yarn.hasEnded(yarn.report(application))) {
          terminal.note("Killing " + application);
        }
        yarn.kill(application);
      }
      staging.remove(hadoop);
    } catch (IOException | YarnException | InterruptedException e) {
      terminal.note("Could not clean up after " + application + ": " + Client.describe(e));
    }
  }
}
