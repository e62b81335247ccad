package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** One of {@code --files} or {@code --archives}, and its name in the working directory. */
record Attachment(Source source, String name, boolean unpack) {
  private static final List<String> ARCHIVE_SUFFIXES =
      List.of(".zip", ".jar", ".tar", ".tar.gz", ".tgz");

  /** The NodeManager pastes these names into a shell script, between double quotes. */
  private static final Pattern UNSAFE = Pattern.compile("[/\"$`\\\\\\p{Cntrl}]");

  private static final Pattern RESERVED =
      Pattern.compile(
          "\\.{0,2}|weft-(engine|hadoop.jar|program-.*)|tmp|container_tokens|.*_container.*\\.sh");

  Attachment {
    if (UNSAFE.matcher(name).find() || RESERVED.matcher(name).matches()) {
      throw invalid(
          "A container cannot hold a file named '%s'. Give it another name, as in %s#NAME."
              .formatted(name, source.text()));
    }
    if (source.shared().isPresent() && UNSAFE.matcher(source.fileName()).find()) {
      throw invalid("YARN cannot download a file named '" + source.fileName() + "'.");
    }
  }

  /** Reads {@code PATH} or {@code PATH#NAME}. */
  static Attachment parse(String text, boolean unpack) {
    int mark = text.lastIndexOf('#');
    Source source = new Source(mark < 0 ? text : text.substring(0, mark));
    Attachment attachment =
        new Attachment(source, mark < 0 ? source.fileName() : text.substring(mark + 1), unpack);
    if (unpack && attachment.archiveSuffix().isEmpty()) {
      throw invalid(
          "The archive %s must end in one of %s."
              .formatted(source.text(), String.join(", ", ARCHIVE_SUFFIXES)));
    }
    return attachment;
  }

  /** Returns the ending by which YARN knows how to unpack the file, or an empty string. */
  String archiveSuffix() {
    String file = source.fileName().toLowerCase(Locale.ROOT);
    return ARCHIVE_SUFFIXES.stream().filter(file::endsWith).findFirst().orElse("");
  }

  private static WeftException invalid(String message) {
    return new WeftException(ErrorCode.INVALID_SETTING, message);
  }
}
