package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import picocli.CommandLine.Parameters;

/** The id that {@code status} and {@code kill} take. */
final class ApplicationParameter {
  @Parameters(paramLabel = "ID", description = "Such as application_1700000000000_0001.")
  String text = "";

  ApplicationId id() {
    try {
      return ApplicationId.fromString(text);
    } catch (IllegalArgumentException e) {
      throw new WeftException(
          ErrorCode.INVALID_SETTING,
          "'" + text + "' is not an id like application_1700000000000_0001.",
          e);
    }
  }
}
