package io.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.LongAccumulator;
import io.weft.Pair;
import io.weft.Rdd;
import io.weft.WeftContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * Sums up web server logs in Apache's combined format. It writes and prints one tab-separated line
 * for each day in UTC: the date, the requests, the distinct clients, and the requests whose status
 * is 400 or more.
 *
 * <pre>weft run --class io.weft.examples.AccessLogStats weft-examples.jar INPUT OUTPUT</pre>
 */
public final class AccessLogStats {
  /** A client on one day. A record works as a key with no registration. */
  private record Visitor(long epochDay, String client) {}

  private record Totals(long requests, long clients, long errors) {
    static Totals of(Request request) {
      return new Totals(1, 1, request.status() >= 400 ? 1 : 0);
    }

    Totals plusSameClient(Totals other) {
      return new Totals(requests + other.requests, 1, errors + other.errors);
    }

    Totals plusOtherClients(Totals other) {
      return new Totals(requests + other.requests, clients + other.clients, errors + other.errors);
    }
  }

  private AccessLogStats() {}

  /** Sums up the logs {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    if (args.length != 2) {
      throw new IllegalArgumentException("Usage: AccessLogStats INPUT OUTPUT");
    }
    try (WeftContext weft = WeftContext.create()) {
      LongAccumulator rejected = weft.longAccumulator();
      // Naming the charset lets stray bytes pass, which any client can put into a log.
      List<String> table = dailyTable(parse(weft.textFile(args[0], UTF_8), rejected));
      if (table.isEmpty() && rejected.sum() > 0) {
        throw new IllegalArgumentException(
            "No line of %s is in Apache's combined log format, which looks like this: %s"
                .formatted(args[0], CombinedLogParser.SAMPLE));
      }
      weft.parallelize(table, 1).saveAsTextFile(args[1]);

      System.out.println("day (UTC)\trequests\tclients\terrors");
      table.forEach(System.out::println);
      System.out.println("Rejected lines: " + rejected.sum());
    }
  }

  /** Accumulators are exact: a task that runs again does not count its lines twice. */
  private static Rdd<Request> parse(Rdd<String> lines, LongAccumulator rejected) {
    return lines
        .filter(line -> !line.isBlank())
        .flatMap(
            line -> {
              Optional<Request> request = CombinedLogParser.parse(line);
              if (request.isEmpty()) {
                rejected.add(1);
              }
              return request.map(List::of).orElse(List.of()).iterator();
            });
  }

  /** Sums by client and day first, so that no task needs to hold all the clients of a day. */
  private static List<String> dailyTable(Rdd<Request> requests) {
    return requests
        .mapToPair(
            request ->
                Pair.of(new Visitor(request.epochDay(), request.client()), Totals.of(request)))
        .reduceByKey(Totals::plusSameClient)
        .mapToPair(visitor -> Pair.of(visitor.key().epochDay(), visitor.value()))
        .reduceByKey(Totals::plusOtherClients)
        .sortByKey(true, 1)
        .map(day -> row(LocalDate.ofEpochDay(day.key()), day.value()))
        .collect();
  }

  private static String row(LocalDate day, Totals totals) {
    return day + "\t" + totals.requests() + "\t" + totals.clients() + "\t" + totals.errors();
  }
}
