package io.weft.frame;

import io.weft.codec.Bytes;

/** Seals pages into frames. One thread uses it, for any number of streams. */
public final class FrameWriter {
  /** Below this, a frame is too small to gain from compression or to say much about the data. */
  private static final int MIN_COMPRESSED_BYTES = 2 << 10;

  /** Above this, a frame is one huge record, and a second buffer for it might not fit. */
  private static final int MAX_COMPRESSED_BYTES = 16 << 20;

  /** How many frames go out as they are after one that did not shrink by a quarter. */
  private static final int PAUSE_FRAMES = 32;

  private final boolean mayCompress;
  private final byte[] header = new byte[Header.BYTES];
  private byte[] compressed = new byte[0];
  private int pause;

  public FrameWriter(boolean mayCompress) {
    this.mayCompress = mayCompress;
  }

  /** Writes {@code page} as a frame, and returns the checksum of its bytes before compression. */
  public int write(Page page, FrameSink sink) {
    int rawChecksum = Header.checksum(page.bytes(), page.length());
    Page stored = compress(page);
    int storedChecksum =
        stored.length() < page.length()
            ? Header.checksum(stored.bytes(), stored.length())
            : rawChecksum;
    Bytes.putInt(header, Header.STORED_LENGTH, stored.length());
    Bytes.putInt(header, Header.RAW_LENGTH, page.length());
    Bytes.putInt(header, Header.ROWS, page.count());
    Bytes.putInt(header, Header.PAYLOAD_CHECKSUM, storedChecksum);
    Bytes.putInt(header, Header.CHECKSUM, Header.checksum(header, Header.CHECKSUM));
    sink.accept(header, stored);
    return rawChecksum;
  }

  private Page compress(Page page) {
    int length = page.length();
    if (!mayCompress || length < MIN_COMPRESSED_BYTES || length > MAX_COMPRESSED_BYTES) {
      return page;
    }
    if (pause > 0) {
      pause--;
      return page;
    }
    int bound = Lz4.COMPRESSOR.maxCompressedLength(length);
    if (compressed.length < bound) {
      compressed = new byte[bound + bound / 8];
    }
    int shrunk = Lz4.COMPRESSOR.compress(page.bytes(), 0, length, compressed, 0);
    if (shrunk > length - length / 4) {
      pause = PAUSE_FRAMES;
      return page;
    }
    return new Page(compressed, shrunk, page.count());
  }
}
