package io.weft.protocol;

import io.weft.ErrorCode;

/**
 * Why a task or a job failed.
 *
 * @param message names the cause, the program's line and the input position, where known
 * @param cause the serialized exception, or no bytes if there is none
 */
public record Failure(ErrorCode code, String message, byte[] cause) {
  /** Creates a failure that no exception caused. */
  public static Failure of(ErrorCode code, String message) {
    return new Failure(code, message, new byte[0]);
  }
}
