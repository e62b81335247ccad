package io.weft.protocol;

import static java.util.Objects.requireNonNull;

import io.weft.codec.Packets;

/** The bytes of Weft's own messages: records of primitives, strings, enums, arrays and lists. */
public final class Wire {
  private Wire() {}

  public static byte[] encode(Object message) {
    return Packets.pack(message, Wire.class.getClassLoader());
  }

  /** Decodes a message, which must have come from an authenticated peer. */
  public static <T> T decode(byte[] bytes, Class<T> type) {
    return type.cast(requireNonNull(Packets.unpack(bytes, Wire.class.getClassLoader())));
  }
}
