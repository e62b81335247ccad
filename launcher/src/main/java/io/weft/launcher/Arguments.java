package io.weft.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;

/**
 * Keeps arguments whole where the locale is not UTF-8, as under cron. There the JVM replaces every
 * byte above ASCII, both in its own arguments and in those of a process that it starts.
 */
final class Arguments {
  /** The system property that says that the arguments have been through {@link #escape}. */
  static final String ESCAPED = "weft.arguments.escaped";

  private static final char REPLACEMENT = 0xFFFD;

  private Arguments() {}

  static String escape(String argument) throws UnsupportedEncodingException {
    return URLEncoder.encode(argument, UTF_8.name());
  }

  /** Returns the arguments as the user typed them. */
  static String[] restore(String[] given) throws IOException {
    if (Boolean.getBoolean(ESCAPED)) {
      String[] plain = new String[given.length];
      for (int i = 0; i < given.length; i++) {
        plain[i] = URLDecoder.decode(given[i], UTF_8.name());
      }
      return plain;
    }
    Path commandLine = Paths.get("/proc/self/cmdline");
    if (String.join("", given).indexOf(REPLACEMENT) < 0 || !Files.exists(commandLine)) {
      return given;
    }
    // Each word ends with a zero byte, so the last piece is no word.
    String[] words = new String(Files.readAllBytes(commandLine), UTF_8).split("\0", -1);
    return Arrays.copyOfRange(words, words.length - 1 - given.length, words.length - 1);
  }
}
