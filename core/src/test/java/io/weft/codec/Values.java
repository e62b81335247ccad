package io.weft.codec;

import io.weft.Pair;
import io.weft.Triple;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Random values of many classes, whose {@code equals} says what a key's equality must be. */
final class Values {
  static final ClassLoader LOADER = Values.class.getClassLoader();

  private static final double[] DOUBLES = {
    0.0,
    -0.0,
    1,
    -1.5,
    Double.MIN_VALUE,
    Double.NEGATIVE_INFINITY,
    Double.POSITIVE_INFINITY,
    Double.NaN,
    Double.longBitsToDouble(0xFFF8000000000001L)
  };

  enum Suit {
    CLUBS,
    HEARTS {
      @Override
      public String toString() {
        return "a constant with a class of its own";
      }
    }
  }

  record Reading(int sensor, double level, Object note) {}

  private Values() {}

  /** Returns a number of any magnitude and either sign. */
  static long number(Random random) {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  static double fraction(Random random) {
    return DOUBLES[random.nextInt(DOUBLES.length)];
  }

  /** Returns chars of the alphabet, now and then more of them than one byte can count. */
  static String text(Random random, String alphabet) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(random.nextInt(8) == 0 ? 300 : 4); i > 0; i--) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return text.toString();
  }

  /** Returns a value nested at most {@code depth} deep, from so few that many are equal. */
  @SuppressWarnings("JdkObsolete") // A list that keeps its class.
  static Object any(Random random, int depth) {
    int small = random.nextInt(3) - 1;
    return switch (random.nextInt(depth == 0 ? 17 : 25)) {
      case 0 -> null;
      case 1 -> small > 0;
      case 2 -> (byte) small;
      case 3 -> (short) small;
      case 4 -> (char) small;
      case 5 -> small;
      case 6 -> (long) small;
      case 7 -> (int) number(random);
      case 8 -> number(random);
      case 9 -> (float) fraction(random);
      case 10 -> fraction(random);
      case 11 -> text(random, "\0aé");
      case 12 -> text(random, "a?\uD800\uDC00");
      case 13 -> Suit.values()[small & 1];
      case 14 -> BigDecimal.valueOf(0, small);
      case 15 -> small == 0 ? LocalDate.MIN : LocalDate.EPOCH.atStartOfDay().plusNanos(small);
      case 16 -> small == 0 ? new UUID(-1, 1) : Instant.ofEpochMilli(small);
      case 17 -> Pair.of(any(random, depth - 1), any(random, depth - 1));
      case 18 -> Triple.of(small, null, any(random, depth - 1));
      case 19 -> new Reading(small, fraction(random), any(random, depth - 1));
      case 20 -> Optional.ofNullable(any(random, depth - 1));
      case 21 -> Arrays.asList(several(random, depth - 1).toArray());
      case 22 -> new LinkedList<>(several(random, depth - 1));
      case 23 -> new HashSet<>(several(random, depth - 1));
      default -> Collections.singletonMap(any(random, depth - 1), small);
    };
  }

  static List<Object> many(int count, long seed) {
    Random random = new Random(seed);
    return Stream.generate(() -> any(random, random.nextInt(4))).limit(count).toList();
  }

  /** Returns what a reader that knows no classes yet makes of the bytes of {@code value}. */
  static <T> T copy(T value) {
    return Erased.cast(Packets.unpack(Packets.pack(value, LOADER), LOADER));
  }

  private static List<Object> several(Random random, int depth) {
    List<Object> values = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      values.add(any(random, depth));
    }
    return values;
  }
}
