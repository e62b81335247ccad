package io.weft.client;

import io.weft.container.ContainerSetup;
import io.weft.program.Outcome;
import io.weft.protocol.Wire;
import io.weft.transport.Connection;
import io.weft.transport.Credential;
import io.weft.transport.Receiver;
import io.weft.yarn.FeedRequest;
import io.weft.yarn.FeedUpdate;
import io.weft.yarn.Polling;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Follows a submitted application to its end: by its driver if that answers, or else by YARN. */
final class Follower {
  private static final long FIRST_COMPLAINT_MILLIS = 10_000;

  private final Yarn yarn;
  private final ApplicationId application;
  private final Credential credential;
  private final Terminal terminal;
  private long outBytes;
  private long errBytes;

  Follower(Yarn yarn, ApplicationId application, Credential credential, Terminal terminal) {
    this.yarn = yarn;
    this.application = application;
    this.credential = credential;
    this.terminal = terminal;
  }

  /**
   * Calls {@code cleanedUp} if the outcome came from the driver, which has then removed its files.
   */
  Outcome follow(Runnable cleanedUp) throws IOException, YarnException, InterruptedException {
    long since = Polling.now();
    long complainAfter = FIRST_COMPLAINT_MILLIS;
    while (true) {
      ApplicationReport report = yarn.report(application);
      if (Yarn.hasEnded(report)) {
        return withoutDriver(Yarn.outcome(report));
      }
      String obstacle =
          "Waiting for the driver to start: " + withoutFigures(report.getDiagnostics());
      if (hasDriver(report)) {
        try {
          Optional<Outcome> outcome = relay(report.getHost(), report.getRpcPort());
          if (outcome.isPresent()) {
            cleanedUp.run();
            return outcome.get();
          }
          since = Polling.now();
          complainAfter = FIRST_COMPLAINT_MILLIS;
        } catch (IOException e) {
          obstacle = "Waiting to reach the driver: " + e.getMessage();
        }
      }
      long waited = Polling.now() - since;
      if (waited >= complainAfter) {
        terminal.note(obstacle);
        complainAfter = waited * 3;
      }
      Thread.sleep(Polling.pauseAfter(waited));
    }
  }

  /** When a driver dies, YARN clears its address a moment before the application stops running. */
  static boolean hasDriver(ApplicationReport report) {
    return report.getYarnApplicationState() == YarnApplicationState.RUNNING
        && report.getRpcPort() > 0;
  }

  /** The CapacityScheduler puts the time before its reason, and a page of figures after it. */
  private static String withoutFigures(String diagnostics) {
    return diagnostics.replaceAll("(?s)^\\[.*?] |(Last Node which|Details :).*", "").strip();
  }

  private Outcome withoutDriver(Outcome recorded) {
    return recorded.succeeded()
        ? Outcome.failure(
            "The program ended well, but the client could not fetch all that it printed. That is in"
                + (" 'yarn logs -applicationId " + application + "'."))
        : recorded;
  }

  /** Returns the outcome, or nothing if the connection ends before it. */
  private Optional<Outcome> relay(String host, int port) throws IOException, InterruptedException {
    PrintStream out = terminal.programOut();
    PrintStream err = terminal.programErr();
    Inbox inbox = new Inbox();
    try (Connection driver =
        Connection.open(host, port, credential, ContainerSetup.LIMITS, inbox)) {
      while (true) {
        driver.send(Wire.encode(new FeedRequest(outBytes, errBytes)));
        Optional<byte[]> answer = inbox.answers.take();
        if (answer.isEmpty()) {
          return Optional.empty();
        }
        FeedUpdate update = Wire.decode(answer.get(), FeedUpdate.class);
        out.writeBytes(update.out());
        err.writeBytes(update.err());
        outBytes += update.out().length;
        errBytes += update.err().length;
        terminal.show(update.progress());
        if (update.outcome().isPresent()) {
          return update.outcome();
        }
      }
    }
  }

  /** Holds one answer at most, and then an empty one for the end of the connection. */
  private static final class Inbox implements Receiver {
    final BlockingQueue<Optional<byte[]>> answers = new LinkedBlockingQueue<>();

    @Override
    public void received(Connection driver, byte[] message) {
      answers.add(Optional.of(message));
    }

    @Override
    public void closed(Connection driver, String reason) {
      answers.add(Optional.empty());
    }
  }
}
