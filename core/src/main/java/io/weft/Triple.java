package io.weft;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Three values. Any may be null. */
public record Triple<
        A extends @Nullable Object, B extends @Nullable Object, C extends @Nullable Object>(
    A first, B second, C third) implements Serializable {
  /** Returns the triple of the three values. */
  public static <A extends @Nullable Object, B extends @Nullable Object, C extends @Nullable Object>
      Triple<A, B, C> of(A first, B second, C third) {
    return new Triple<>(first, second, third);
  }

  /** Returns {@code (first,second,third)}, which is also how it appears in a text file. */
  @Override
  public String toString() {
    return "(" + first + "," + second + "," + third + ")";
  }
}
