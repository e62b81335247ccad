package io.weft.codec;

/** The codec of all classes that have none of their own: a count of bytes, then Kryo's form. */
enum KryoCodec implements Codec {
  INSTANCE;

  @Override
  public void write(Object value, Encoder encoder) {
    encoder.markLoose();
    ObjectGraphs.write(value, encoder);
  }

  @Override
  public Object read(Decoder decoder) {
    return ObjectGraphs.read(decoder);
  }
}
