package io.weft.executor.keyed;

import io.weft.codec.Bytes;
import io.weft.codec.EncodedKeys;

/** How an operator that has run out of memory divides its keys, to take them a bucket at a time. */
final class Buckets {
  private static final int BITS = 5;
  static final int COUNT = 1 << BITS;

  private Buckets() {}

  /** Returns the bucket of a key. Each {@code level} of spilling divides keys in another way. */
  static int of(byte[] bytes, int keyStart, int keyEnd, int level) {
    long hash = Bytes.mix(EncodedKeys.hash(bytes, keyStart, keyEnd), level + 1L);
    return (int) (hash >>> (Long.SIZE - BITS));
  }
}
