package io.weft.codec;

/**
 * The layout of a field: an encoded key or value behind its length, so that it can be skipped,
 * copied or compared without decoding. The length is one byte, or {@link #WIDE} and four bytes.
 */
public final class Fields {
  static final int WIDE = 0xFF;

  private Fields() {}

  /** Returns where the content of the field at {@code field} starts. */
  public static int start(byte[] bytes, int field) {
    return bytes[field] != (byte) WIDE ? field + 1 : field + 1 + Integer.BYTES;
  }

  /** Returns where the field at {@code field} ends, and the next one starts. */
  public static int end(byte[] bytes, int field) {
    int length = bytes[field] & 0xFF;
    return length != WIDE
        ? field + 1 + length
        : field + 1 + Integer.BYTES + Bytes.getInt(bytes, field + 1);
  }
}
