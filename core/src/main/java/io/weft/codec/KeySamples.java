package io.weft.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A few encoded keys from all along a task, each with the hash that the task gave it. Decoding them
 * in another JVM shows whether the hash is the same there.
 */
public final class KeySamples {
  private static final int MAX_KEY_BYTES = 64 << 10;

  private final List<byte[]> samples = new ArrayList<>();
  private long seen;

  public List<byte[]> samples() {
    return samples;
  }

  /** Keeps the 1st, 2nd, 4th, 8th key and so on. */
  void offer(byte[] bytes, int from, int to) {
    if (to - from <= MAX_KEY_BYTES && Long.bitCount(++seen) == 1) {
      samples.add(Arrays.copyOfRange(bytes, from, to));
    }
  }
}
