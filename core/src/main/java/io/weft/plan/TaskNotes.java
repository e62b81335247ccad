package io.weft.plan;

import io.weft.codec.Decoder;
import io.weft.codec.Scope;
import io.weft.protocol.Wire;
import java.util.List;
import java.util.Optional;

/**
 * What a successful task tells the program besides its result.
 *
 * @param keyClasses the names of the classes in {@code keys}
 * @param keys encoded keys that carry the hash that the task gave them
 */
public record TaskNotes(List<Tally.Share> shares, byte[] keyClasses, List<byte[]> keys) {
  private static final byte[] NONE = {};

  public static byte[] encode(List<Tally.Share> shares, Scope scope) {
    List<byte[]> keys = scope.keySamples().samples();
    return shares.isEmpty() && keys.isEmpty()
        ? NONE
        : Wire.encode(new TaskNotes(shares, scope.names(), keys));
  }

  public static Optional<TaskNotes> decode(byte[] bytes) {
    return bytes.length == 0 ? Optional.empty() : Optional.of(Wire.decode(bytes, TaskNotes.class));
  }

  /**
   * Hashes the sampled keys again, in this JVM.
   *
   * @throws WeftException if one of them hashes differently here
   */
  public void verifyKeys(ClassLoader loader) {
    Scope scope = new Scope(loader);
    scope.learn(keyClasses, 0, keyClasses.length);
    Decoder decoder = new Decoder(scope);
    keys.forEach(key -> decoder.read(key, 0));
  }
}
