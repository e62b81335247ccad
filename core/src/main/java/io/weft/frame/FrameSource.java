package io.weft.frame;

import java.util.List;

/** A run of whole frames, of a known length. */
public interface FrameSource {
  long remaining();

  void readFully(byte[] into, int length);

  /** Returns a source of the frames that {@link FrameSink#collectingTo} collected. */
  static FrameSource of(List<byte[]> frames) {
    return new FrameSource() {
      private long remaining = frames.stream().mapToLong(frame -> frame.length).sum();
      private int frame;
      private int position;

      @Override
      public long remaining() {
        return remaining;
      }

      @Override
      public void readFully(byte[] into, int length) {
        if (position == frames.get(frame).length) {
          frame++;
          position = 0;
        }
        if (length > frames.get(frame).length - position) {
          throw new CorruptFrameException("a frame is cut short");
        }
        System.arraycopy(frames.get(frame), position, into, 0, length);
        position += length;
        remaining -= length;
      }
    };
  }
}
