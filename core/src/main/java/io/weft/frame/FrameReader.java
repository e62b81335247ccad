package io.weft.frame;

import io.weft.codec.Bytes;
import java.util.zip.CRC32C;

/** Verifies frames and gives their pages, in a buffer that it reuses. */
public final class FrameReader {
  private final CRC32C checksum = new CRC32C();
  private final byte[] header = new byte[Header.BYTES];
  private byte[] stored = new byte[0];
  private byte[] raw = new byte[0];

  /**
   * Reads the next frame.
   *
   * @throws CorruptFrameException if it is cut short or does not match its checksum
   */
  public Page read(FrameSource source) {
    if (source.remaining() < Header.BYTES) {
      throw new CorruptFrameException("a frame's header is cut short");
    }
    source.readFully(header, Header.BYTES);
    int storedLength = Bytes.getInt(header, Header.STORED_LENGTH);
    if (storedLength < 0 || storedLength > source.remaining()) {
      throw new CorruptFrameException("a frame is longer than what holds it");
    }
    stored = atLeast(stored, storedLength);
    source.readFully(stored, storedLength);
    checksum.reset();
    checksum.update(stored, 0, storedLength);
    checksum.update(header, 0, Header.CHECKSUM);
    if ((int) checksum.getValue() != Bytes.getInt(header, Header.CHECKSUM)) {
      throw new CorruptFrameException("a frame does not match its checksum");
    }
    int rawLength = Bytes.getInt(header, Header.RAW_LENGTH);
    int rows = Bytes.getInt(header, Header.ROWS);
    if (rawLength == storedLength) {
      return new Page(stored, rawLength, rows);
    }
    raw = atLeast(raw, rawLength);
    Lz4.DECOMPRESSOR.decompress(stored, 0, storedLength, raw, 0, rawLength);
    return new Page(raw, rawLength, rows);
  }

  /** Frames differ a little in length, and the slack spares a new buffer for each longer one. */
  private static byte[] atLeast(byte[] buffer, int length) {
    return buffer.length >= length ? buffer : new byte[Math.max(length, length + length / 16)];
  }
}
