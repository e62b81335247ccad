package io.weft.examples;

import io.weft.Rdd;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The words of a line. One that is refused fails the job, and Weft adds its file and position. */
record Fields(List<String> words) {
  private static final Pattern WORD = Pattern.compile("[^\\s\\h]+");

  /** Splits each line that is not blank, and requires as many fields as {@code format} has. */
  static Rdd<Fields> of(Rdd<String> lines, String format) {
    int count = split(format).size();
    return nonBlank(lines).map(fields -> fields.require(count, "(" + format + ")"));
  }

  /** Like {@link #of}, for one or more lines that all have as many fields as the first. */
  static Rdd<Fields> ofTable(Rdd<String> lines) {
    List<Fields> first = nonBlank(lines).take(1);
    if (first.isEmpty()) {
      throw new IllegalArgumentException("The input is empty");
    }
    int count = first.get(0).size();
    return nonBlank(lines).map(fields -> fields.require(count, "like the first line"));
  }

  int size() {
    return words.size();
  }

  String text(int index) {
    return words.get(index);
  }

  long wholeNumber(int index) {
    return parse(index, "a whole number", Long::parseLong);
  }

  double number(int index) {
    return parse(index, "a finite number", Fields::finite);
  }

  double[] numbersFrom(int first) {
    return IntStream.range(first, size()).mapToDouble(this::number).toArray();
  }

  Instant time(int index) {
    return parse(
        index, "a time like 2026-03-09T14:30:00Z", word -> OffsetDateTime.parse(word).toInstant());
  }

  IllegalArgumentException refusal(String expected, String found) {
    return new IllegalArgumentException(
        "Expected %s but found %s in: %s".formatted(expected, found, String.join(" ", words)));
  }

  private Fields require(int count, String hint) {
    if (size() != count) {
      throw refusal(count + " fields " + hint, Integer.toString(size()));
    }
    return this;
  }

  private <T> T parse(int index, String expected, Function<String, T> parser) {
    try {
      return parser.apply(text(index));
    } catch (NumberFormatException | DateTimeException e) {
      throw refusal(expected, "'" + text(index) + "'");
    }
  }

  /** Unlike Double.parseDouble, this refuses NaN, 1e999 and 5d. */
  private static double finite(String word) {
    double number = new BigDecimal(word).doubleValue();
    if (Double.isInfinite(number)) {
      throw new NumberFormatException(word);
    }
    return number;
  }

  private static Rdd<Fields> nonBlank(Rdd<String> lines) {
    return lines.map(Fields::split).filter(fields -> fields.size() > 0);
  }

  private static Fields split(String line) {
    return new Fields(WORD.matcher(line).results().map(MatchResult::group).toList());
  }
}
