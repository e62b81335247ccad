package io.weft.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.ApplicationConstants;

/**
 * Writes words into a container's command. The NodeManager replaces its own marks in that command,
 * such as double braces, puts it between double quotes and has two shells read it, one after the
 * other.
 */
final class ShellWords {
  private static final String LOG_DIRECTORY = ApplicationConstants.LOG_DIR_EXPANSION_VAR;
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]");
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  private ShellWords() {}

  /** Splits a user's text at spaces that are outside quotes, and drops the quotes. */
  static List<String> split(String text) {
    return WORD.matcher(text)
        .results()
        .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
        .toList();
  }

  /** Returns text that arrives as exactly {@code word}, but for YARN's {@code <LOG_DIR>}. */
  static String quote(String word) {
    return word.isEmpty()
        ? "''"
        : Arrays.stream(word.split(LOG_DIRECTORY, -1))
            .map(ShellWords::escape)
            .collect(Collectors.joining(LOG_DIRECTORY));
  }

  /** The first shell leaves {@code $'\xNN'} of an escape, which the second turns into a byte. */
  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (byte b : text.getBytes(UTF_8)) {
      String character = String.valueOf((char) b);
      escaped.append(PLAIN.matcher(character).matches() ? character : "\\$'\\x%02x'".formatted(b));
    }
    return escaped.toString();
  }
}
