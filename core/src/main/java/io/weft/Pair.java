package io.weft;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A key and its value. Either may be null. */
public record Pair<K extends @Nullable Object, V extends @Nullable Object>(K key, V value)
    implements Serializable {
  /** Returns the pair of {@code key} and {@code value}. */
  public static <K extends @Nullable Object, V extends @Nullable Object> Pair<K, V> of(
      K key, V value) {
    return new Pair<>(key, value);
  }

  /** Returns the pair with its key and value exchanged. */
  public Pair<V, K> swap() {
    return new Pair<>(value, key);
  }

  /** Returns {@code (key,value)}, which is also how the pair appears in a text file. */
  @Override
  public String toString() {
    return "(" + key + "," + value + ")";
  }
}
