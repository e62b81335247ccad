package io.weft.frame;

import java.util.Arrays;
import java.util.function.Consumer;

/** Takes frames. The arrays are reused once a call returns. */
@FunctionalInterface
public interface FrameSink {
  void accept(byte[] header, Page payload);

  /** Returns a sink that hands each frame to {@code frames} as an array of its own. */
  static FrameSink collectingTo(Consumer<byte[]> frames) {
    return (header, payload) -> {
      byte[] frame = Arrays.copyOf(header, header.length + payload.length());
      System.arraycopy(payload.bytes(), 0, frame, header.length, payload.length());
      frames.accept(frame);
    };
  }
}
