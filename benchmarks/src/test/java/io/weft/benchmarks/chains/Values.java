package io.weft.benchmarks.chains;

import static java.util.stream.Collectors.joining;

import io.weft.Pair;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Compares values through their text, which owes nothing to an engine's idea of equality. */
final class Values {
  private static final int LONGEST_BLEND = 60;

  private Values() {}

  /** Returns a text that two values share if, and only if, they are one key. */
  static String text(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof String string) {
      return '"' + string + '"';
    } else if (value instanceof Pair<?, ?> pair) {
      return "(" + text(pair.key()) + ", " + text(pair.value()) + ")";
    } else if (value instanceof Set<?> set) {
      return set.stream().map(Values::text).sorted().collect(joining(", ", "{", "}"));
    } else if (value instanceof List<?> list) {
      StringJoiner elements = new StringJoiner(", ", "[", "]");
      list.forEach(element -> elements.add(text(element)));
      return elements.toString();
    } else if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> text(Array.get(value, i)))
          .collect(joining(", ", "array[", "]"));
    }
    return (value instanceof Map ? "Map" : value.getClass().getSimpleName()) + " " + value;
  }

  static long hash(Object value) {
    return new SplittableRandom(text(value).hashCode()).nextLong();
  }

  /** Returns a value that depends on both, and stays small however often it is blended again. */
  static Object blend(Object first, Object second) {
    List<Object> both = Arrays.asList(first, second);
    return text(both).length() <= LONGEST_BLEND ? both : hash(both);
  }
}
