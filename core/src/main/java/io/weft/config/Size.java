package io.weft.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of memory, written as a whole number and a unit: {@code 512m} or {@code 4g}. */
public record Size(long bytes) {
  private static final String UNITS = "bkmgt";
  private static final Pattern FORM = Pattern.compile("(\\d{1,6})\\s*(?:([kmgt])i?b?|b)");

  /** Reads a size. A bare number is refused, since people disagree on its unit. */
  public static Size parse(String text) {
    Matcher matcher = FORM.matcher(text.toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw new IllegalArgumentException("expected a size with a unit, such as 512m or 4g");
    }
    int power = matcher.group(2) == null ? 0 : UNITS.indexOf(matcher.group(2));
    return new Size(Long.parseLong(matcher.group(1)) << (10 * power));
  }

  /** Returns the size in whole mebibytes, rounded down. */
  public long megabytes() {
    return bytes >> 20;
  }
}
