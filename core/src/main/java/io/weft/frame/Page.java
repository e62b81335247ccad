package io.weft.frame;

import java.util.Arrays;

/**
 * {@code count} rows in the first {@code length} bytes of an array. Whoever hands out a page may
 * reuse the array for the next one.
 */
public record Page(byte[] bytes, int length, int count) {
  /** Returns a page that its holder may keep. */
  public Page copy() {
    return new Page(Arrays.copyOf(bytes, length), length, count);
  }
}
