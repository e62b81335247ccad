package io.weft.benchmarks.workload;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;

/** Generated text that workloads read. */
public enum Dataset {
  /** Ten words on a line, with spaces between them. */
  TEXT(6_400_000),
  /** A random key, a tab and a random payload: 100 bytes with the line feed. */
  RECORDS(10_000_000),
  /** {@code user,second,cents}: the purchases of one day. */
  EVENTS(16_000_000),
  /** {@code user,city,age}, once for each user. */
  USERS(2_000_000),
  /** {@code source,target}. */
  EDGES(5_000_000);

  /** Makes the lines of a dataset. Several threads may use it, each with its own {@code random}. */
  public interface Lines {
    /**
     * Appends the line with the number {@code row}, without a line feed, and returns {@code to}.
     */
    StringBuilder append(StringBuilder to, int row, SplittableRandom random);
  }

  static final int KEY_LENGTH = 10;
  private static final int PAYLOAD_LENGTH = 88;
  private static final int WORDS_PER_LINE = 10;
  private static final int DISTINCT_WORDS = 875_000;
  private static final int VERTICES = 500_000;
  private static final int CITIES = 1_000;
  private static final int FIRST_SECOND = 1_800_000_000;
  private static final int SECONDS_PER_DAY = 24 * 60 * 60;

  private final int rows;

  Dataset(int rows) {
    this.rows = rows;
  }

  public int rows(Scale scale) {
    return scale.of(rows);
  }

  /** Returns the maker of the lines. What all lines share is drawn from {@code shared}. */
  public Lines lines(Scale scale, SplittableRandom shared) {
    return switch (this) {
      case TEXT -> zipf(vocabulary(scale.of(DISTINCT_WORDS), shared));
      case RECORDS ->
          (to, row, random) ->
              letters(letters(to, KEY_LENGTH, random).append('\t'), PAYLOAD_LENGTH, random);
      case EVENTS ->
          (to, row, random) ->
              to.append(random.nextInt(USERS.rows(scale)))
                  .append(',')
                  .append(FIRST_SECOND + random.nextInt(SECONDS_PER_DAY))
                  .append(',')
                  .append(random.nextInt(1, 10_000));
      case USERS ->
          (to, row, random) ->
              to.append(row)
                  .append(",city")
                  .append(random.nextInt(CITIES))
                  .append(',')
                  .append(random.nextInt(18, 90));
      case EDGES ->
          (to, row, random) ->
              to.append(random.nextInt(scale.of(VERTICES)))
                  .append(',')
                  .append(random.nextInt(scale.of(VERTICES)));
    };
  }

  /** Returns the name of the dataset's directory. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Draws the word of rank r with a probability close to proportional to 1 / r. */
  private static Lines zipf(List<String> words) {
    double logRanks = Math.log1p(words.size());
    return (to, row, random) -> {
      for (int i = 0; i < WORDS_PER_LINE; i++) {
        int index = (int) Math.expm1(random.nextDouble() * logRanks);
        to.append(i == 0 ? "" : " ").append(words.get(Math.min(index, words.size() - 1)));
      }
      return to;
    };
  }

  private static List<String> vocabulary(int size, SplittableRandom random) {
    Set<String> words = new LinkedHashSet<>();
    while (words.size() < size) {
      words.add(letters(new StringBuilder(), random.nextInt(2, 11), random).toString());
    }
    return List.copyOf(words);
  }

  private static StringBuilder letters(StringBuilder to, int count, SplittableRandom random) {
    for (int i = 0; i < count; i++) {
      to.append((char) ('a' + random.nextInt(26)));
    }
    return to;
  }
}
