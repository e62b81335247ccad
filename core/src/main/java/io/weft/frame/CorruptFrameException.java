package io.weft.frame;

import io.weft.ErrorCode;
import io.weft.WeftException;

/** Stored or sent bytes are not the ones that were written. */
public final class CorruptFrameException extends WeftException {
  public CorruptFrameException(String detail) {
    super(ErrorCode.CORRUPT_DATA, "Corrupt data: " + detail);
  }
}
