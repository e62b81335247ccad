package io.weft.examples;

import io.weft.Pair;
import io.weft.WeftContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.function.Consumer;

/**
 * Cuts each user's events into sessions, wherever more than so many minutes pass between two. Each
 * line of the input is a user and a time, like {@code ada 2026-03-09T14:30:00Z}, in any order. It
 * writes one tab-separated line for each session: the user, the first and the last time in UTC, and
 * the number of events.
 *
 * <pre>weft run --class io.weft.examples.Sessionize weft-examples.jar INPUT OUTPUT GAP_MINUTES
 * </pre>
 */
public final class Sessionize {
  private record Session(String user, Instant first, Instant last, long events) {
    static Session startingAt(String user, Instant time) {
      return new Session(user, time, time, 1);
    }

    Session extendedTo(Instant time) {
      return new Session(user, first, time, events + 1);
    }

    String row() {
      return user + "\t" + first + "\t" + last + "\t" + events;
    }
  }

  private Sessionize() {}

  /** Cuts up the events in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("Sessionize INPUT OUTPUT GAP_MINUTES", args);
    Duration gap = Duration.ofMinutes(arguments.number());
    try (WeftContext weft = WeftContext.create()) {
      Fields.of(weft.textFile(arguments.input()), "USER TIME")
          .mapToPair(event -> Pair.of(event.text(0), event.time(1)))
          .groupByKeySorted()
          .<Session>mapMulti((user, out) -> cut(user.key(), user.value().iterator(), gap, out))
          .map(Session::row)
          .saveAsTextFile(arguments.output());
    }
  }

  /** Holds one session at a time, so a user's events need not fit in memory. */
  private static void cut(
      String user, Iterator<Instant> times, Duration gap, Consumer<Session> out) {
    Session session = Session.startingAt(user, times.next());
    while (times.hasNext()) {
      Instant time = times.next();
      if (time.isAfter(session.last().plus(gap))) {
        out.accept(session);
        session = Session.startingAt(user, time);
      } else {
        session = session.extendedTo(time);
      }
    }
    out.accept(session);
  }
}
