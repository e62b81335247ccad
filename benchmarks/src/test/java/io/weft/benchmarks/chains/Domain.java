package io.weft.benchmarks.chains;

import io.weft.Pair;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;

/** A family of keys or values, whose awkward members have the lowest numbers. */
enum Domain {
  INTS,
  LONGS,
  DOUBLES,
  STRINGS,
  ENUMS,
  RECORDS,
  PLAIN_OBJECTS,
  LISTS,
  ARRAYS,
  LOOKALIKES,
  ALL;

  private static final List<Long> ODD_LONGS =
      List.of(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 32);
  private static final List<Double> ODD_DOUBLES =
      List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE);

  /** The first two have one hash. The last three sort otherwise in UTF-8, if it can hold them. */
  private static final List<String> ODD_STRINGS =
      List.of("Aa", "BB", "", "\0", "é", "\uD83D\uDE00", "\uFFFF", "\uD83D");

  private static final List<String> PREFIXES = List.of("", "a long common prefix ", "ключ");

  record Visit(int user, DayOfWeek day) implements Comparable<Visit>, Serializable {
    @Override
    public int compareTo(Visit other) {
      return user != other.user ? Integer.compare(user, other.user) : day.compareTo(other.day);
    }
  }

  /** A class with its own equality, whose hashes often collide. */
  static final class Account implements Comparable<Account>, Serializable {
    private final int number;

    Account(int number) {
      this.number = number;
    }

    @Override
    public int compareTo(Account other) {
      return Integer.compare(number, other.number);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Account that && number == that.number;
    }

    @Override
    public int hashCode() {
      return number / 3;
    }

    @Override
    public String toString() {
      return "#" + number;
    }
  }

  /** Returns member {@code n}, in one of the forms that are equal as keys. */
  Object member(int n, SplittableRandom random) {
    return switch (this) {
      case INTS -> n % 2 == 0 ? n : n * -1_000_003;
      case LONGS -> n < ODD_LONGS.size() ? ODD_LONGS.get(n) : (long) n << (n % 50);
      case DOUBLES -> n < ODD_DOUBLES.size() ? ODD_DOUBLES.get(n) : (n - 40) / 8.0;
      case STRINGS -> n < ODD_STRINGS.size() ? ODD_STRINGS.get(n) : PREFIXES.get(n % 3) + n;
      case ENUMS -> DayOfWeek.of(n % 7 + 1);
      case RECORDS -> new Visit(n / 7, DayOfWeek.of(n % 7 + 1));
      case PLAIN_OBJECTS -> new Account(n);
      case LISTS -> anyList(n == 1 ? List.of() : List.of(n / 2, "item " + n % 2), random);
      case ARRAYS -> array(n % 6, n / 6, random);
      case LOOKALIKES -> lookalike(n % 14, n / 14, random);
      case ALL -> values()[n % (values().length - 1)].member(n / (values().length - 1), random);
    };
  }

  boolean isComparable() {
    return !Set.of(LISTS, ARRAYS, LOOKALIKES, ALL).contains(this);
  }

  /** Returns whether a hash partitioner promises to go by {@code hashCode}. */
  boolean isPlacedByHashCode() {
    return Set.of(INTS, LONGS, DOUBLES, STRINGS).contains(this);
  }

  private static List<Object> anyList(List<Object> elements, SplittableRandom random) {
    return switch (random.nextInt(4)) {
      case 0 -> new ArrayList<>(elements);
      case 1 -> Arrays.asList(elements.toArray());
      case 2 -> new CopyOnWriteArrayList<>(elements);
      default -> elements;
    };
  }

  private static Object array(int kind, int n, SplittableRandom random) {
    return switch (kind) {
      case 0 -> new byte[] {(byte) n, (byte) (n >> 8)};
      case 1 -> new int[] {n};
      case 2 -> new long[] {n};
      case 3 -> new double[] {(Double) DOUBLES.member(n, random)};
      case 4 -> new Object[] {new int[] {n}, null};
      default -> Pair.of(new String[] {Integer.toString(n)}, DayOfWeek.MONDAY);
    };
  }

  /** Returns one of many keys that stand for the same number, and all differ. */
  private static Object lookalike(int kind, int n, SplittableRandom random) {
    return switch (kind) {
      case 0 -> n;
      case 1 -> (long) n;
      case 2 -> (double) n;
      case 3 -> (float) n;
      case 4 -> (short) n;
      case 5 -> (char) n;
      case 6 -> Integer.toString(n);
      case 7 -> BigDecimal.valueOf(n);
      case 8 -> BigDecimal.valueOf(n * 10L, 1);
      case 9 -> Optional.of(n);
      case 10 -> random.nextBoolean() ? Set.of(n, -1L) : new HashSet<>(List.of(n, -1L));
      case 11 -> Map.of(n, DayOfWeek.MONDAY);
      case 12 -> Pair.of(n, null);
      default -> LocalDate.ofEpochDay(n);
    };
  }
}
