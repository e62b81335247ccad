package io.weft.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;

/**
 * What each end says first, always of one size:
 *
 * <pre>"WEFT" version:4 nonce:32 maxMessageBytes:4 idleMillis:4 realmLength:1 realm:79</pre>
 *
 * The first two fields are the preamble, which stays the same in every version. A server names no
 * realm.
 */
final class Greeting {
  static final int BYTES = 128;
  static final int PREAMBLE_BYTES = 8;
  static final int MAX_REALM_BYTES = 79;

  private static final int MAGIC = 0x57454654;
  private static final int NONCE_BYTES = 32;
  private static final int LIMITS_AT = PREAMBLE_BYTES + NONCE_BYTES;
  private static final int REALM_AT = BYTES - MAX_REALM_BYTES;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Greeting() {}

  static byte[] create(String realm, Limits limits) {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    byte[] name = realm.getBytes(UTF_8);
    return ByteBuffer.allocate(BYTES)
        .putInt(MAGIC)
        .putInt(Connection.VERSION)
        .put(nonce)
        .putInt(limits.maxMessageBytes)
        .putInt(limits.idleMillis)
        .put((byte) name.length)
        .put(name)
        .array();
  }

  static void checkPreamble(byte[] preamble) throws RefusedException {
    ByteBuffer fields = ByteBuffer.wrap(preamble);
    if (fields.getInt() != MAGIC) {
      throw new RefusedException("the peer does not speak Weft's protocol");
    }
    int version = fields.getInt();
    if (version != Connection.VERSION) {
      throw new RefusedException(
          "the peer speaks version "
              + version
              + " of Weft's protocol, and this end version "
              + Connection.VERSION);
    }
  }

  static String realm(byte[] greeting) {
    int length = Math.min(Byte.toUnsignedInt(greeting[REALM_AT - 1]), MAX_REALM_BYTES);
    return new String(greeting, REALM_AT, length, UTF_8);
  }

  static Limits limits(byte[] greeting) {
    ByteBuffer fields = ByteBuffer.wrap(greeting, LIMITS_AT, 2 * Integer.BYTES);
    return new Limits(fields.getInt(), Duration.ofMillis(fields.getInt()));
  }
}
