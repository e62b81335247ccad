package io.weft;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause, and the program's line where there is one. */
public class WeftException extends RuntimeException {
  private final ErrorCode code;

  /** Creates a failure with no underlying exception. */
  public WeftException(ErrorCode code, String message) {
    this(code, message, null);
  }

  /** Creates a failure whose {@code message} can be understood without reading {@code cause}. */
  public WeftException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Returns the name of the cause. */
  public ErrorCode code() {
    return code;
  }
}
