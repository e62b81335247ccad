package io.weft.frame;

import java.util.zip.CRC32C;

/**
 * The layout of the bytes before a frame's payload. A payload is LZ4-compressed when its stored
 * length is less than its raw length. A frame of no rows describes the frames after it.
 */
final class Header {
  static final int STORED_LENGTH = 0;
  static final int RAW_LENGTH = 4;
  static final int ROWS = 8;

  /** The CRC-32C of the stored payload. */
  static final int PAYLOAD_CHECKSUM = 12;

  /** The CRC-32C of the fields above, so that no memory is taken for a corrupt length. */
  static final int CHECKSUM = 16;

  static final int BYTES = 20;

  private Header() {}

  static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }
}
