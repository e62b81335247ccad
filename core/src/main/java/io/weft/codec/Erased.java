package io.weft.codec;

import io.weft.Pair;
import org.jspecify.annotations.Nullable;

/** The bridge from the engine's untyped records to a program's typed functions. */
public final class Erased {
  private Erased() {}

  /** Returns {@code value} as whatever the program's types say that it is, null included. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
  public static <T extends @Nullable Object> T cast(@Nullable Object value) {
    return (T) value;
  }

  public static Pair<?, ?> pair(@Nullable Object key, @Nullable Object value) {
    return new Pair<Object, Object>(cast(key), cast(value));
  }
}
