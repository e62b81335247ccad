package io.weft.benchmarks;

import io.weft.benchmarks.workload.Workload;
import java.util.HashMap;
import java.util.Map;

/** What is kept of the lines that a run wrote, to compare them with those of other runs. */
final class Result {
  /** A result is wrong in itself, or differs from another. */
  static final class WrongException extends RuntimeException {
    WrongException(String message) {
      super(message);
    }
  }

  /** Relative. Adding doubles in another order changes far less, and losing one far more. */
  private static final double TOLERANCE = 1e-9;

  private final Workload.Check check;
  private final Digest digest = new Digest();
  private final Map<String, Double> numbers = new HashMap<>();
  private String lastKey = "";

  Result(Workload.Check check) {
    this.check = check;
  }

  /** Takes the next line, in the order of the written files. */
  void add(String line) {
    int tab = line.indexOf('\t');
    String key = tab < 0 ? line : line.substring(0, tab);
    if (check == Workload.Check.SAME_SORTED_LINES && key.compareTo(lastKey) < 0) {
      throw new WrongException("the key " + key + " comes after " + lastKey);
    }
    lastKey = key;
    if (check == Workload.Check.CLOSE_NUMBERS) {
      digest.add(key);
      numbers.put(key, Double.valueOf(line.substring(tab + 1)));
    } else {
      digest.add(line);
    }
  }

  /** Throws {@link WrongException} unless this result has lines and agrees with {@code first}. */
  void requireSameAs(Result first) {
    if (digest.lines() == 0) {
      throw new WrongException("the result is empty");
    }
    if (digest.lines() != first.digest.lines() || digest.hash() != first.digest.hash()) {
      throw new WrongException(digest + ", where the first run gave " + first.digest);
    }
    numbers.forEach(
        (key, number) -> {
          double expected = first.numbers.getOrDefault(key, Double.NaN);
          if (!(Math.abs(number - expected) <= TOLERANCE * Math.abs(expected))) {
            throw new WrongException(
                "%s has %s, where the first run gave %s".formatted(key, number, expected));
          }
        });
  }
}
