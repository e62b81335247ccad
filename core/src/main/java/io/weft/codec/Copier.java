package io.weft.codec;

import org.jspecify.annotations.Nullable;

/** Makes copies that share nothing mutable with their originals. */
public final class Copier {
  private final Encoder encoder;
  private final Decoder decoder;

  public Copier(Scope scope) {
    this.encoder = new Encoder(scope);
    this.decoder = new Decoder(scope);
  }

  public @Nullable Object copy(@Nullable Object record) {
    if (Mutability.of(record) == Mutability.NONE) {
      return record;
    }
    encoder.clear();
    encoder.write(record);
    return decoder.read(encoder.bytes(), 0);
  }
}
