package io.weft.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers at any offset of a byte array. */
public final class Bytes {
  private static final VarHandle CHAR = view(char[].class);
  private static final VarHandle INT = view(int[].class);
  private static final VarHandle LONG = view(long[].class);

  private Bytes() {}

  public static char getChar(byte[] bytes, int at) {
    return (char) CHAR.get(bytes, at);
  }

  public static int getInt(byte[] bytes, int at) {
    return (int) INT.get(bytes, at);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  /** Returns the number in {@code length} bytes, from 0 to 8, with no branch on the length. */
  public static long getPartialLong(byte[] bytes, int at, int length) {
    long word = at <= bytes.length - Long.BYTES ? getLong(bytes, at) : getTail(bytes, at);
    int halfBits = length * (Byte.SIZE / 2); // Two shifts, since one by 64 would shift nothing.
    return word & ~(-1L << halfBits << halfBits);
  }

  public static void putChar(byte[] bytes, int at, char value) {
    CHAR.set(bytes, at, value);
  }

  public static void putInt(byte[] bytes, int at, int value) {
    INT.set(bytes, at, value);
  }

  public static void putLong(byte[] bytes, int at, long value) {
    LONG.set(bytes, at, value);
  }

  /** Folds {@code word} into a running hash, so that each of its bits reaches many others. */
  public static long mix(long hash, long word) {
    long product = (hash ^ word) * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 32);
  }

  private static long getTail(byte[] bytes, int at) {
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }
}
