package io.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessLogGeneratorTest {
  @TempDir Path directory;

  @Test
  void writesFiveDaysFromDocumentationAddressesWithAFewMalformedLines() throws IOException {
    List<String> lines = generate(10_000, 1);
    List<Request> requests =
        lines.stream().flatMap(line -> CombinedLogParser.parse(line).stream()).toList();

    assertThat(lines).hasSize(10_000);
    assertThat(requests).hasSize(9_996).anyMatch(request -> request.status() >= 400);
    assertThat(requests.stream().map(Request::epochDay).distinct()).hasSize(5);
    assertThat(requests.stream().map(request -> request.client().replaceAll("\\w+$", "")))
        .containsOnly("192.0.2.", "198.51.100.", "203.0.113.", "2001:db8::1:");
  }

  @Test
  void theSeedDecidesTheLines() throws IOException {
    assertThat(generate(50, 1)).isEqualTo(generate(50, 1)).isNotEqualTo(generate(50, 2));
  }

  private List<String> generate(int lines, long seed) throws IOException {
    Path file = directory.resolve("access.log");
    AccessLogGenerator.write(file, lines, seed);
    return Files.readAllLines(file);
  }
}
