package io.weft.codec;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Single values as byte arrays that name their own classes. */
public final class Packets {
  private Packets() {}

  /** Returns the encoded value, the names of its classes, and the length of the former. */
  public static byte[] pack(@Nullable Object value, ClassLoader loader) {
    Scope scope = new Scope(loader);
    Encoder encoder = new Encoder(scope);
    encoder.write(value);
    int length = encoder.size();
    byte[] names = scope.names();
    byte[] packet = Arrays.copyOf(encoder.bytes(), length + names.length + Integer.BYTES);
    System.arraycopy(names, 0, packet, length, names.length);
    Bytes.putInt(packet, packet.length - Integer.BYTES, length);
    return packet;
  }

  /** Returns a fresh copy of the value that was packed. */
  public static @Nullable Object unpack(byte[] packet, ClassLoader loader) {
    int end = packet.length - Integer.BYTES;
    Scope scope = new Scope(loader);
    scope.learn(packet, Bytes.getInt(packet, end), end);
    return new Decoder(scope, packet, 0).read();
  }
}
