package io.weft.codec;

import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.WeftException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Appends values to a growing buffer. One thread uses it at a time. */
public final class Encoder {
  /** The most that a buffer, and so a single record, can take. */
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

  private static final int MAX_NUMBER_BYTES = 1 + Long.BYTES;
  private static final int LOOSE_PREFIX_BYTES = 1 + Integer.BYTES;

  private final Scope scope;
  private byte[] bytes;
  private int size;

  /** Whether a key is being written, and its bytes so far are the only ones for its value. */
  private boolean inCanonicalKey;

  public Encoder(Scope scope) {
    this.scope = scope;
    this.bytes = new byte[64];
  }

  /** Returns the buffer, which the next write may replace. */
  public byte[] bytes() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Drops what was written and keeps the buffer. */
  public void clear() {
    size = 0;
  }

  /** Appends a value. Nothing refers to it afterwards, so the caller may change it. */
  public void write(@Nullable Object value) {
    if (value instanceof String string) {
      writeString(string);
    } else if (value instanceof Long number) {
      writeLong(number);
    } else if (value instanceof Integer number) {
      writeInt(number);
    } else if (value instanceof Double number) {
      writeDouble(number);
    } else {
      writeOther(value);
    }
  }

  /** Appends a value as one of {@link Fields}. */
  public void writeField(@Nullable Object value) {
    int field = beginField();
    write(value);
    endField(field);
  }

  /** Appends a field that holds a value which is already encoded. */
  public void writeField(byte[] source, int from, int to) {
    int field = beginField();
    writeBytes(source, from, to);
    endField(field);
  }

  /** Appends a field that {@link EncodedKeys} can hash and compare for equality. */
  public void writeKeyField(@Nullable Object key) {
    int field = beginField();
    inCanonicalKey = true;
    write(key);
    if (!inCanonicalKey) {
      markLooseKey(field + 1, key);
    }
    inCanonicalKey = false;
    endField(field);
  }

  /** Appends bytes as they are. */
  public void writeBytes(byte[] source, int from, int to) {
    int at = advance(to - from);
    System.arraycopy(source, from, bytes, at, to - from);
  }

  Scope scope() {
    return scope;
  }

  /** Notes that an equal value might have given other bytes. */
  void markLoose() {
    inCanonicalKey = false;
  }

  boolean inCanonicalKey() {
    return inCanonicalKey;
  }

  void writeLong(long value) {
    writeNumber(Tag.LONG, value);
  }

  void writeInt(int value) {
    writeNumber(Tag.INT, value);
  }

  void writeDouble(double value) {
    int at = advance(1 + Long.BYTES);
    bytes[at] = Tag.DOUBLE;
    Bytes.putLong(bytes, at + 1, Double.doubleToLongBits(value));
  }

  void writeByte(int value) {
    int at = advance(1);
    bytes[at] = (byte) value;
  }

  void writeCount(int count) {
    int rest = count;
    for (; rest >= 0x80; rest >>>= 7) {
      writeByte(rest | 0x80);
    }
    writeByte(rest);
  }

  /** Appends {@code length} bytes for the caller to fill, and returns where they start. */
  int advance(long length) {
    ensure(length);
    int at = size;
    size = at + (int) length;
    return at;
  }

  private void writeNumber(int tag, long value) {
    ensure(MAX_NUMBER_BYTES);
    long zigzag = value << 1 ^ value >> 63;
    int length = (Long.SIZE + 7 - Long.numberOfLeadingZeros(zigzag)) >>> 3;
    bytes[size] = (byte) (tag + length);
    Bytes.putLong(bytes, size + 1, zigzag);
    size += 1 + length;
  }

  @SuppressWarnings("deprecation") // The one way to copy Latin-1 chars without a temporary array.
  private void writeString(String string) {
    int length = string.length();
    if (!isLatin1(string)) {
      writeUtf16(string);
      return;
    }
    if (length <= Tag.MAX_SHORT_LATIN1) {
      writeByte(Tag.SHORT_LATIN1 + length);
    } else {
      writeByte(Tag.LATIN1);
      writeCount(length);
    }
    int at = advance(length);
    string.getBytes(0, length, bytes, at);
  }

  /** Costs next to nothing on a compact string, for which the compiler drops the loop. */
  private static boolean isLatin1(String string) {
    for (int i = 0; i < string.length(); i++) {
      if (string.charAt(i) > 0xFF) {
        return false;
      }
    }
    return true;
  }

  private void writeUtf16(String string) {
    writeByte(Tag.UTF16);
    writeCount(string.length());
    int at = advance((long) string.length() * Character.BYTES);
    for (int i = 0; i < string.length(); i++) {
      Bytes.putChar(bytes, at + i * Character.BYTES, string.charAt(i));
    }
  }

  private void writeOther(@Nullable Object value) {
    if (value instanceof Pair<?, ?> pair) {
      writeByte(Tag.PAIR);
      write(pair.key());
      write(pair.value());
    } else if (value == null) {
      writeByte(Tag.NULL);
    } else if (value instanceof Boolean flag) {
      writeByte(flag ? Tag.TRUE : Tag.FALSE);
    } else if (value instanceof Group group) {
      writeGroup(group);
    } else {
      Shape shape = Shape.of(value.getClass());
      if (shape.isPlainList()) {
        writeList((List<?>) value);
      } else {
        writeShaped(shape, value);
      }
    }
  }

  private void writeList(List<?> list) {
    markLoose();
    writeByte(Tag.LIST);
    writeCount(list.size());
    for (Object element : list) {
      write(element);
    }
  }

  private void writeGroup(Group group) {
    markLoose();
    writeByte(Tag.GROUP);
    writeCount(group.size());
    int lengthAt = advance(Integer.BYTES);
    group.writeValues(this);
    Bytes.putInt(bytes, lengthAt, size - lengthAt - Integer.BYTES);
  }

  private void writeShaped(Shape shape, Object value) {
    scope.add(shape);
    int at = advance(1 + Integer.BYTES);
    bytes[at] = Tag.SHAPED;
    Bytes.putInt(bytes, at + 1, shape.id());
    shape.codec().write(value, this);
  }

  private void markLooseKey(int start, @Nullable Object key) {
    insert(start, LOOSE_PREFIX_BYTES);
    bytes[start] = Tag.LOOSE_KEY;
    Bytes.putInt(bytes, start + 1, Keys.hash(key));
    scope.keySamples().offer(bytes, start, size);
  }

  private int beginField() {
    return advance(1);
  }

  private void endField(int field) {
    int length = size - field - 1;
    if (length < Fields.WIDE) {
      bytes[field] = (byte) length;
    } else {
      insert(field + 1, Integer.BYTES);
      bytes[field] = (byte) Fields.WIDE;
      Bytes.putInt(bytes, field + 1, length);
    }
  }

  private void insert(int at, int length) {
    int end = advance(length);
    System.arraycopy(bytes, at, bytes, at + length, end - at);
  }

  private void ensure(long length) {
    if (length > bytes.length - size) {
      grow(size + length);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw new WeftException(
          ErrorCode.UNSUPPORTED_RECORD, "A single record takes more than the limit of 2 GB");
    }
    // The slack saves a second copy when a few bytes follow one huge value.
    long capacity = Math.max(needed + needed / 16, 2L * bytes.length);
    bytes = Arrays.copyOf(bytes, (int) Math.min(capacity, MAX_BYTES));
  }
}
