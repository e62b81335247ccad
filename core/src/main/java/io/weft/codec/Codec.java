package io.weft.codec;

/** Writes and reads the instances of one class. */
interface Codec {
  /** Appends {@code value}, and calls {@link Encoder#markLoose} unless the bytes are canonical. */
  void write(Object value, Encoder encoder);

  Object read(Decoder decoder);
}
