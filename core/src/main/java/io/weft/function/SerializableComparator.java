package io.weft.function;

import java.io.Serializable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A comparator that can travel to executors. It lets a plain lambda be passed as a comparator, and
 * its builders stand in for those of {@link Comparator}.
 *
 * <pre>{@code
 * SerializableComparator.comparing(Visit::user).thenComparing(Visit::time).reversed()
 * }</pre>
 */
@FunctionalInterface
public interface SerializableComparator<T extends @Nullable Object>
    extends Comparator<T>, Serializable {
  /** Returns the order of {@code compareTo}. */
  static <T extends Comparable<? super T>> SerializableComparator<T> naturalOrder() {
    return Comparable::compareTo;
  }

  /** Returns the opposite of the order of {@code compareTo}. */
  static <T extends Comparable<? super T>> SerializableComparator<T> reverseOrder() {
    return SerializableComparator.<T>naturalOrder().reversed();
  }

  /** Returns the natural order of what {@code key} gives. */
  static <T extends @Nullable Object, K extends Comparable<? super K>>
      SerializableComparator<T> comparing(KeyExtractor<? super T, ? extends K> key) {
    return comparing(key, SerializableComparator.<K>naturalOrder());
  }

  /** Returns the given order of what {@code key} gives. */
  static <T extends @Nullable Object, K> SerializableComparator<T> comparing(
      KeyExtractor<? super T, ? extends K> key, SerializableComparator<? super K> order) {
    return Comparator.<T, K>comparing(key, order)::compare;
  }

  /** Returns {@code order}, with null before all else. */
  static <T> SerializableComparator<@Nullable T> nullsFirst(
      SerializableComparator<? super T> order) {
    return Comparator.<T>nullsFirst(order)::compare;
  }

  /** Returns {@code order}, with null after all else. */
  static <T> SerializableComparator<@Nullable T> nullsLast(
      SerializableComparator<? super T> order) {
    return Comparator.<T>nullsLast(order)::compare;
  }

  /** Returns this order, with ties settled by the natural order of what {@code key} gives. */
  default <K extends Comparable<? super K>> SerializableComparator<T> thenComparing(
      KeyExtractor<? super T, ? extends K> key) {
    return thenComparing(SerializableComparator.<T, K>comparing(key));
  }

  /** Returns this order, with ties settled by {@code other}. */
  default SerializableComparator<T> thenComparing(SerializableComparator<? super T> other) {
    return Comparator.super.thenComparing(other)::compare;
  }

  @Override
  default SerializableComparator<T> reversed() {
    return (a, b) -> compare(b, a);
  }
}
