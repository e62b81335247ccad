package io.weft.examples;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * Reads one line in Apache's combined log format, which is also nginx's default. Fields after the
 * user agent are ignored.
 *
 * <pre>client identity user [time] "request" status size "referrer" "user agent"</pre>
 */
final class CombinedLogParser {
  static final String SAMPLE =
      "192.0.2.1 - - [09/Mar/2026:14:05:59 +0100] \"GET / HTTP/1.1\" 200 512 \"-\" \"curl/8.5.0\"";

  private static final int TIME_LENGTH = "09/Mar/2026:14:05:59 +0100".length();
  private static final int SECONDS_PER_DAY = 24 * 60 * 60;
  private static final List<String> MONTHS =
      List.of("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec");

  /** Has no stack trace, since a file in another format causes one for each line. */
  private static final class Malformed extends Exception {
    Malformed() {
      super(null, null, false, false);
    }
  }

  private final String line;
  private int position;

  private CombinedLogParser(String line) {
    this.line = line;
  }

  /** Returns the request that {@code line} describes, or nothing if the line is malformed. */
  static Optional<Request> parse(String line) {
    try {
      return Optional.of(new CombinedLogParser(line.strip()).request());
    } catch (Malformed | DateTimeException e) {
      return Optional.empty();
    }
  }

  private Request request() throws Malformed {
    String client = word();
    skipIdentityAndUser();
    expect(" [");
    long epochDay = Math.floorDiv(epochSecond(), SECONDS_PER_DAY);
    expect("]");
    skipQuoted();
    int status = number(" ", 3);
    skipSize();
    skipQuoted();
    skipQuoted();
    return new Request(client, epochDay, status);
  }

  /** A user's name may hold spaces and brackets, so its end is found from the request's quote. */
  private void skipIdentityAndUser() throws Malformed {
    expect(" ");
    String identity = word();
    int end = line.indexOf("] \"", position) - TIME_LENGTH - " [".length();
    require(end > position);
    // A lone dash inside the name is the real identity, pushed along by a field in front such as a
    // virtual host. That field must not pass for the client.
    require(identity.equals("-") || !line.substring(position, end).contains(" - "));
    position = end;
  }

  /** Reads a time by hand, which is much quicker than with a {@code DateTimeFormatter}. */
  private long epochSecond() throws Malformed {
    int day = number("", 2);
    expect("/");
    int month = MONTHS.indexOf(take(3)) + 1;
    LocalDateTime time =
        LocalDateTime.of(
            number("/", 4), month, day, number(":", 2), number(":", 2), number(":", 2));
    int sign = line.startsWith(" -", position) ? -1 : 1;
    int offset = sign * number(sign < 0 ? " -" : " +", 4);
    return time.toEpochSecond(ZoneOffset.ofHoursMinutes(offset / 100, offset % 100));
  }

  private void skipSize() throws Malformed {
    expect(" ");
    String size = word();
    require(size.equals("-") || isDigits(size));
  }

  /** Skips a space and a field in quotes, in which a backslash escapes the next character. */
  private void skipQuoted() throws Malformed {
    expect(" \"");
    while (position < line.length() && line.charAt(position) != '"') {
      position += line.charAt(position) == '\\' ? 2 : 1;
    }
    expect("\"");
  }

  private int number(String prefix, int length) throws Malformed {
    expect(prefix);
    String digits = take(length);
    require(isDigits(digits));
    return Integer.parseInt(digits);
  }

  /** Reads up to the next space. */
  private String word() throws Malformed {
    return take(line.indexOf(' ', position) - position);
  }

  private String take(int length) throws Malformed {
    require(length > 0 && position + length <= line.length());
    position += length;
    return line.substring(position - length, position);
  }

  private void expect(String text) throws Malformed {
    require(line.startsWith(text, position));
    position += text.length();
  }

  private static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static void require(boolean condition) throws Malformed {
    if (!condition) {
      throw new Malformed();
    }
  }
}
