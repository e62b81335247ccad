package io.weft.frame;

/**
 * The layout of the bytes before a frame's payload. A payload is LZ4-compressed when its stored
 * length is less than its raw length. A frame of no rows describes the frames after it.
 */
final class Header {
  static final int STORED_LENGTH = 0;
  static final int RAW_LENGTH = 4;
  static final int ROWS = 8;

  /** The CRC-32C of the stored payload followed by the fields above. */
  static final int CHECKSUM = 12;

  static final int BYTES = 16;

  private Header() {}
}
