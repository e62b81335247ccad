package io.weft.codec;

import java.util.Arrays;

/**
 * Hashing and equality of keys that {@link Encoder#writeKeyField} wrote.
 *
 * <p>Most keys are canonical: equal just when their bytes are. These are null, boxed primitives,
 * strings, enums, arrays of byte, int, long and double, the classes of {@link JdkCodec}, and
 * records of all those that keep the generated {@code equals}. Any other key is loose, carries its
 * hash, and is decoded when the hashes match and the bytes do not.
 */
public final class EncodedKeys {
  private EncodedKeys() {}

  public static boolean isLoose(byte[] bytes, int start) {
    return bytes[start] == Tag.LOOSE_KEY;
  }

  /** Returns a well-mixed hash, which is equal for equal keys. */
  public static long hash(byte[] bytes, int start, int end) {
    if (isLoose(bytes, start)) {
      return Bytes.mix(Bytes.mix(0, Bytes.getInt(bytes, start + 1)), 0);
    }
    long hash = 0;
    int at = start;
    for (; at + Long.BYTES < end; at += Long.BYTES) {
      hash = Bytes.mix(hash, Bytes.getLong(bytes, at));
    }
    return Bytes.mix(Bytes.mix(hash, Bytes.getPartialLong(bytes, at, end - at)), 0);
  }

  /** Returns whether two keys are equal. */
  public static boolean equal(
      Decoder decoder, byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
    if (Arrays.equals(a, aStart, aEnd, b, bStart, bEnd)) {
      return true;
    }
    return isLoose(a, aStart)
        && isLoose(b, bStart)
        && Bytes.getInt(a, aStart + 1) == Bytes.getInt(b, bStart + 1)
        && Keys.equal(decoder.read(a, aStart), decoder.read(b, bStart));
  }
}
