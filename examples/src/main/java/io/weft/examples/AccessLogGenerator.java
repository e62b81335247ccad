package io.weft.examples;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Makes up a web server's log for {@link AccessLogStats}. It covers five days, and one line in
 * 2,500 is cut short. Its addresses and host names are those reserved for documentation.
 */
public final class AccessLogGenerator {
  private static final OffsetDateTime START = OffsetDateTime.parse("2026-03-09T01:00+01:00");
  private static final Duration SPAN = Duration.ofDays(5);
  private static final int LINES_PER_MALFORMED = 2_500;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd/MMM/uuuu:HH:mm:ss Z", Locale.ENGLISH);

  private static final List<String> NETWORKS = List.of("192.0.2.", "198.51.100.", "203.0.113.");
  private static final List<String> PATHS =
      List.of("/", "/style.css", "/logo.png", "/docs/", "/search?q=loom", "/feed.xml", "/login");
  private static final List<Integer> RARER_STATUSES = List.of(304, 404, 301, 403, 500, 503);
  private static final List<String> REFERRERS =
      List.of("-", "https://www.example.com/", "https://search.example.org/?q=weaving");
  private static final List<String> AGENTS =
      List.of(
          "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
          "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) Mobile/15E148 Safari/604.1",
          "ExampleBot/2.1 (+https://bot.example.net/)",
          "curl/8.5.0");

  private final Random random;
  private final int clients;

  private AccessLogGenerator(int clients, long seed) {
    this.random = new Random(seed);
    this.clients = clients;
  }

  /** Creates or replaces {@code file}. The same arguments always give the same lines. */
  public static void write(Path file, int lines, long seed) throws IOException {
    if (lines < 0) {
      throw new IllegalArgumentException("A log cannot have " + lines + " lines");
    }
    AccessLogGenerator generator = new AccessLogGenerator(lines / 10 + 1, seed);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < lines; i++) {
        String line = generator.line(START.plusSeconds(secondOf((double) i / lines)));
        boolean malformed = (i + 1) % LINES_PER_MALFORMED == 0;
        out.write(malformed ? line.substring(0, line.length() / 2) : line);
        out.write('\n');
      }
    }
  }

  /** Returns when the given share of the requests has come in. Traffic grows from day to day. */
  private static long secondOf(double share) {
    return (long) (SPAN.toSeconds() * Math.pow(share, 0.85));
  }

  private String line(OffsetDateTime time) {
    int status = random.nextInt(10) > 0 ? 200 : pick(RARER_STATUSES);
    return String.format(
        Locale.ROOT,
        "%s - - [%s] \"GET %s HTTP/1.1\" %d %s \"%s\" \"%s\"",
        address(skewed(clients)),
        TIME.format(time),
        pick(PATHS),
        status,
        status == 304 ? "-" : 200 + skewed(50_000),
        pick(REFERRERS),
        pick(AGENTS));
  }

  /** The IPv4 ranges are small, so the clients that do not fit there get IPv6 addresses. */
  private static String address(int client) {
    int host = client / NETWORKS.size() + 1;
    return host < 255
        ? NETWORKS.get(client % NETWORKS.size()) + host
        : "2001:db8::%x:%x".formatted(1 + (client >>> 16), client & 0xffff);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(skewed(choices.size()));
  }

  /** Returns a number below {@code bound}, more often a small one. */
  private int skewed(int bound) {
    return (int) (bound * random.nextDouble() * random.nextDouble());
  }
}
