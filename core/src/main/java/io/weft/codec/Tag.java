package io.weft.codec;

/** The first byte of an encoded value, and what follows it. A count is a base-128 varint. */
final class Tag {
  /** {@code LONG + n}: the zigzag form of the number in n bytes, from 0 to 8. */
  static final int LONG = 0;

  /** {@code INT + n}: likewise, with n from 0 to 4. */
  static final int INT = 9;

  static final int NULL = 14;
  static final int FALSE = 15;
  static final int TRUE = 16;

  /** The IEEE 754 bits, with one pattern for all NaNs. */
  static final int DOUBLE = 17;

  /** A count and that many chars of one byte. */
  static final int LATIN1 = 18;

  /** A count and that many chars of two bytes, at least one of them beyond Latin-1. */
  static final int UTF16 = 19;

  /** The key and the value. */
  static final int PAIR = 20;

  /** A count and that many values. */
  static final int LIST = 21;

  /** A count of values, their size as four bytes, and the values. */
  static final int GROUP = 22;

  /** The four-byte id of a class, and whatever its {@link Shape} writes. */
  static final int SHAPED = 23;

  /** A key whose bytes do not decide equality: its four-byte hash, and the key as a value. */
  static final int LOOSE_KEY = 24;

  /** {@code SHORT_LATIN1 + n}: n chars of one byte. */
  static final int SHORT_LATIN1 = 128;

  static final int MAX_SHORT_LATIN1 = 127;

  private Tag() {}
}
