package io.weft.shuffle;

import java.io.Closeable;
import java.io.IOException;

/** A range of partitions of one output, as the stream that {@link OutputIndex} describes. */
interface Slice extends Closeable {
  long length();

  /** Reads the next bytes. The caller keeps count, and never asks past the end. */
  void read(byte[] into, int offset, int length) throws IOException;
}
