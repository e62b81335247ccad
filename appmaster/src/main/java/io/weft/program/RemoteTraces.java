package io.weft.program;

import java.util.regex.Pattern;

/**
 * Hadoop's servers put their own stack traces into the messages of the exceptions that they send.
 */
public final class RemoteTraces {
  private static final Pattern FRAMES = Pattern.compile("(\n\tat .*)++(\n(?=\n|\\z))?");

  private RemoteTraces() {}

  /** Returns an exception's message without any such trace. */
  public static String removeFrom(String message) {
    return FRAMES.matcher(message).replaceAll("");
  }
}
