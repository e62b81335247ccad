package io.weft.codec;

/**
 * Turns encoded keys into numbers that sort as the keys do, so that most of a sort needs no
 * comparisons. Prefixes are compared unsigned, and only between keys of one {@link Kind}.
 */
public final class KeyPrefixes {
  /** A set of keys whose prefixes can be compared. */
  public enum Kind {
    /** No key has been seen. */
    NONE,
    LONG,
    INT,
    DOUBLE,
    /** Strings whose chars all fit one byte. A prefix holds eight of them. */
    LATIN1,
    /** Any strings. A prefix holds four chars. */
    STRING,
    /** Keys that have to be decoded and compared. */
    OTHER;

    /** Returns the kind of a set of keys that holds both kinds. */
    public Kind and(Kind other) {
      if (this == other || this == NONE) {
        return other;
      }
      return isText() && other.isText() ? STRING : OTHER;
    }

    /** Returns whether keys with equal prefixes may still differ further on. */
    public boolean isText() {
      return this == LATIN1 || this == STRING;
    }

    /** Returns how many chars a prefix of a text holds. */
    public int charsPerPrefix() {
      return this == LATIN1 ? Long.BYTES : Long.BYTES / Character.BYTES;
    }
  }

  private final Decoder decoder;

  public KeyPrefixes(Scope scope) {
    this.decoder = new Decoder(scope);
  }

  /** Returns the kind of the key at {@code start}. */
  public static Kind kindOf(byte[] bytes, int start) {
    int tag = bytes[start] & 0xFF;
    if (tag >= Tag.SHORT_LATIN1 || tag == Tag.LATIN1) {
      return Kind.LATIN1;
    } else if (tag < Tag.INT) {
      return Kind.LONG;
    } else if (tag < Tag.NULL) {
      return Kind.INT;
    } else if (tag == Tag.DOUBLE) {
      return Kind.DOUBLE;
    }
    return tag == Tag.UTF16 ? Kind.STRING : Kind.OTHER;
  }

  /**
   * Returns the prefix of the key at {@code start}. For a text it begins after {@code skipped}
   * chars and is padded with zeros, so texts that agree in all prefixes are ordered by length.
   */
  public long prefix(Kind kind, byte[] bytes, int start, int skipped) {
    decoder.moveTo(bytes, start);
    return switch (kind) {
      case LONG -> decoder.readLong() ^ Long.MIN_VALUE;
      case INT -> (long) decoder.readInt() - Integer.MIN_VALUE;
      case DOUBLE -> {
        long bits = Double.doubleToRawLongBits(decoder.readDouble());
        yield bits ^ (bits >> 63 | Long.MIN_VALUE);
      }
      case LATIN1 -> {
        int chars = Math.min(Math.max(readLength() - skipped, 0), Long.BYTES);
        yield Long.reverseBytes(Bytes.getPartialLong(bytes, decoder.advance(0) + skipped, chars));
      }
      case STRING -> widePrefix(bytes, bytes[start] == Tag.UTF16, readLength(), skipped);
      case NONE, OTHER -> throw new IllegalArgumentException(kind + " keys have no prefix");
    };
  }

  /** Returns the number of chars in the text at {@code start}. */
  public int length(byte[] bytes, int start) {
    decoder.moveTo(bytes, start);
    return readLength();
  }

  private int readLength() {
    int tag = decoder.readByte();
    return tag >= Tag.SHORT_LATIN1 ? tag - Tag.SHORT_LATIN1 : decoder.readCount();
  }

  private long widePrefix(byte[] bytes, boolean isUtf16, int length, int skipped) {
    int at = decoder.advance(0);
    long prefix = 0;
    for (int i = skipped; i < skipped + Kind.STRING.charsPerPrefix(); i++) {
      prefix <<= Character.SIZE;
      if (i < length) {
        prefix |= isUtf16 ? Bytes.getChar(bytes, at + i * Character.BYTES) : bytes[at + i] & 0xFF;
      }
    }
    return prefix;
  }
}
