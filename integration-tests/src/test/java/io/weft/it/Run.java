package io.weft.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A client process, and what it has printed so far. */
final class Run {
  private final Path out = Files.createTempFile(Path.of("target"), "client", ".out");
  private final Path err = Files.createTempFile(Path.of("target"), "client", ".err");
  private final Process process;

  Run(ProcessBuilder command) throws IOException {
    // The JVM would announce these on standard error.
    command.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  byte[] outBytes() throws IOException {
    return Files.readAllBytes(out);
  }

  String out() throws IOException {
    return new String(outBytes(), UTF_8);
  }

  String err() throws IOException {
    return new String(Files.readAllBytes(err), UTF_8);
  }

  /** Returns the exit code. */
  int await() throws Exception {
    Await.until("the client ends", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Waits for a success, and returns the lines of standard output. */
  List<String> succeeds() throws Exception {
    int code = await();
    assertThat(code).as(err()).isZero();
    return out().lines().toList();
  }

  /** Waits for a failure, and returns its one message. */
  String fails() throws Exception {
    int code = await();
    assertThat(code).as(err()).isNotZero();
    assertThat(err()).containsOnlyOnce("weft: ").doesNotContain("\tat org.apache", "\tat java.");
    assertThat(err().substring(0, err().indexOf("weft: ")).lines())
        .allMatch(line -> line.startsWith("Submitted ") || line.contains(" tasks of stage "));
    return err().substring(err().indexOf("weft: ")).strip();
  }

  /** Waits for {@code pattern} on either stream, and returns its first group. */
  String awaitMatch(String pattern) throws Exception {
    Pattern wanted = Pattern.compile(pattern);
    Await.until(pattern, () -> !process.isAlive() || wanted.matcher(out() + err()).find());
    Matcher matcher = wanted.matcher(out() + err());
    assertThat(matcher.find()).as(pattern + " in " + err()).isTrue();
    return matcher.group(1);
  }

  String application() throws Exception {
    return awaitMatch("(application_\\d+_\\d+)\n");
  }

  /** Sends SIGTERM, which a JVM treats like Ctrl-C. A build in the background ignores SIGINT. */
  void interrupt() {
    process.destroy();
  }
}
