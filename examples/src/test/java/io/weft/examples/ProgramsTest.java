package io.weft.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs in local mode. */
class ProgramsTest {
  private final PrintStream standardOutput = System.out;
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  @TempDir Path directory;

  @BeforeEach
  void captureOutput() {
    System.setOut(new PrintStream(printed, true, UTF_8));
  }

  @AfterEach
  void restoreOutput() {
    System.setOut(standardOutput);
  }

  @Test
  void wordCountSplitsOnAnyWhiteSpace() throws IOException {
    WordCount.main(arguments("  to be\tor  not\n\nto be, ", "naïve\u3000To\u00A0be"));

    assertThat(written())
        .containsExactlyInAnyOrder(
            "to\t2", "be\t2", "or\t1", "not\t1", "be,\t1", "naïve\t1", "To\t1");
  }

  @Test
  void accessLogStatsWritesAndPrintsTheDaysInOrder() throws IOException {
    AccessLogStats.main(
        arguments(
            request("192.0.2.1", "10/Mar/2026:08:00:00 +0000", 200)
                + request("192.0.2.1", "10/Mar/2026:00:30:00 +0100", 400)
                + "\n \nnot a request\n",
            request("192.0.2.1", "10/Mar/2026:09:00:00 +0000", 503)
                + request("2001:db8::1", "09/Mar/2026:19:00:00 -0500", 399)
                + request("192.0.2.2", "31/Dec/2025:12:00:00 +0000", 304)
                + "192.0.2.3 - - [10/Mar"));

    assertThat(written())
        .containsExactly("2025-12-31\t1\t1\t0", "2026-03-09\t1\t1\t1", "2026-03-10\t3\t2\t1");
    assertThat(printed.toString(UTF_8))
        .containsIgnoringNewLines(String.join("", written()) + "Rejected lines: 2");
  }

  @Test
  void accessLogStatsCountsARequestWithAStrayByte() throws IOException {
    String[] arguments = arguments();
    String line = request("192.0.2.1", "10/Mar/2026:08:00:00 +0000", 200).replace("curl", "café");
    Files.writeString(Path.of(arguments[0], "log"), line, ISO_8859_1);
    AccessLogStats.main(arguments);
    assertThat(written()).containsExactly("2026-03-10\t1\t1\t0");
  }

  @Test
  void accessLogStatsGivesAnEmptyTableForAnEmptyLog() throws IOException {
    AccessLogStats.main(arguments("", "\n"));

    assertThat(written()).isEmpty();
    assertThat(printed.toString(UTF_8)).contains("Rejected lines: 0");
  }

  @Test
  void accessLogStatsShowsTheFormatAndWritesNothingIfNoLineFitsIt() {
    assertThatThrownBy(() -> AccessLogStats.main(arguments("date,client\n2026-03-09,192.0.2.1")))
        .hasMessageContainingAll("combined log format", CombinedLogParser.SAMPLE);
    assertThat(directory.resolve("output")).doesNotExist();
  }

  @Test
  void aWrongNumberOfArgumentsShowsTheUsage() {
    assertThatThrownBy(() -> WordCount.main(new String[] {"input"}))
        .hasMessage("Usage: WordCount INPUT OUTPUT");
    assertThatThrownBy(() -> AccessLogStats.main(new String[] {"a", "b", "c"}))
        .hasMessage("Usage: AccessLogStats INPUT OUTPUT");
  }

  private static String request(String client, String time, int status) {
    return "%s - - [%s] \"GET / HTTP/1.1\" %s - \"-\" \"curl\"\n".formatted(client, time, status);
  }

  private String[] arguments(String... files) throws IOException {
    Path input = Files.createDirectory(directory.resolve("input"));
    for (int i = 0; i < files.length; i++) {
      Files.writeString(input.resolve(i + ".txt"), files[i]);
    }
    return new String[] {input.toString(), directory.resolve("output").toString()};
  }

  private List<String> written() throws IOException {
    Path output = directory.resolve("output");
    assertThat(output.resolve("_SUCCESS")).exists();
    List<String> lines = new ArrayList<>();
    try (var parts = Files.newDirectoryStream(output, "part-*")) {
      for (Path part : parts) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }
}
