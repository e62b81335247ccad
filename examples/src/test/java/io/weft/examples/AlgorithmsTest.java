package io.weft.examples;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs that read fields in local mode, on inputs whose answers are known. */
class AlgorithmsTest {
  @TempDir Path directory;

  /**
   * With r for the jumps: a = r + 0.85 c, b = d = r + 0.85 a / 3, and c = b + 0.85 b. So many
   * iterations also bring about an automatic checkpoint.
   */
  @Test
  void pageRankCountsALinkOnceAndSharesOutADeadEnd() throws IOException {
    List<String> ranks = run(PageRank::main, "a b\na c\na d\nb c\nc a\na b", "30");

    double b = 1 + 0.85 / 3 * (1 + 0.85 * 1.85) / (1 - 0.85 * 1.85 * 0.85 / 3);
    double c = 1.85 * b;
    double a = 1 + 0.85 * c;
    double total = a + 2 * b + c;
    assertNumbers(ranks, Map.of("a", a / total, "b", b / total, "c", c / total, "d", b / total));
    assertThat(ranks.get(0)).startsWith("a\t");
    assertThat(ranks.get(1)).startsWith("c\t");
  }

  @Test
  void connectedComponentsLabelsEachVertexWithTheLeastThatItReaches() throws IOException {
    assertThat(run(ConnectedComponents::main, "10 9\n7 7\n3 -1\n9 30\n20 30\n20 2\n3 -1"))
        .containsExactlyInAnyOrder(
            "2\t2", "9\t2", "10\t2", "20\t2", "30\t2", "7\t7", "3\t-1", "-1\t-1");
  }

  @Test
  void connectedComponentsFollowsAPathThatIsLongEnoughForCheckpoints() throws IOException {
    String path = IntStream.range(0, 30).mapToObj(i -> i + " " + (i + 1)).collect(joining("\n"));

    assertThat(run(ConnectedComponents::main, path))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(0, 30).mapToObj(vertex -> vertex + "\t0").toList());
  }

  /** The centres start at 0 and 20, so the point at 9 has to change its cluster. */
  @Test
  void kMeansMovesTheCentresUntilTheySettle() throws IOException {
    assertThat(run(KMeans::main, "0 1\n20 2\n9 0\n0 -1\n1.1e1 1\n0 3\n12 1", "2"))
        .containsExactlyInAnyOrder("3\t0.0\t1.0", "4\t13.0\t1.0");
  }

  /** The odds are 1 to 2 at 1000 and 3 to 1 at 3000. The second feature says nothing. */
  @Test
  void logisticRegressionFindsTheOddsWhateverTheScale() throws IOException {
    String examples =
        "1 1000 0.1\n" + "0 1000 0.1\n".repeat(2) + "1 3000 0.1\n".repeat(3) + "0 3000 0.1";

    double slope = Math.log(6) / 2000;
    assertNumbers(
        run(LogisticRegression::main, examples, "200"),
        Map.of("intercept", Math.log(0.5) - 1000 * slope, "feature 1", slope, "feature 2", 0.0));
  }

  @Test
  void sessionizeCutsOnlyWhereTheGapIsExceeded() throws IOException {
    String events =
        """
        ada 2026-03-09T11:00:01Z
        bob 2026-03-09T10:15:00Z
        ada 2026-03-09T11:30:00+01:00
        ada 2026-03-09T10:00:00Z
        ada 2026-03-09T10:00:00Z
        """;

    assertThat(run(Sessionize::main, events, "30"))
        .containsExactlyInAnyOrder(
            "ada\t2026-03-09T10:00:00Z\t2026-03-09T10:30:00Z\t3",
            "ada\t2026-03-09T11:00:01Z\t2026-03-09T11:00:01Z\t1",
            "bob\t2026-03-09T10:15:00Z\t2026-03-09T10:15:00Z\t1");
  }

  @Test
  void secondarySortKeepsASensorTogetherInTheOrderOfTime() throws IOException {
    String readings =
        """
        roof 2026-03-09T12:00:00Z 9
        cellar 2026-03-09T11:00:00Z 4
        roof 2026-03-09T13:00:00+05:00 -1.5
        roof 2026-03-09T12:00:00Z 8
        """;

    assertThat(run(SecondarySort::main, readings))
        .hasSize(4)
        .contains("cellar\t2026-03-09T11:00:00Z\t4.0")
        .containsSequence(
            "roof\t2026-03-09T08:00:00Z\t-1.5",
            "roof\t2026-03-09T12:00:00Z\t9.0",
            "roof\t2026-03-09T12:00:00Z\t8.0");
  }

  @Test
  void anEmptyInputGivesAnEmptyOutputOrIsRefused() throws IOException {
    assertThat(run(PageRank::main, "", "2")).isEmpty();
    assertThat(run(ConnectedComponents::main, "")).isEmpty();
    assertThat(run(Sessionize::main, "", "30")).isEmpty();
    assertThat(run(SecondarySort::main, "")).isEmpty();
    assertThatThrownBy(() -> run(KMeans::main, "", "2")).hasMessage("The input is empty");
    assertThatThrownBy(() -> run(LogisticRegression::main, "", "2"))
        .hasMessage("The input is empty");
  }

  @Test
  void aBadLineIsRefusedWithItsFile() {
    assertRefused("2 fields (PAGE TARGET) but found 3 in: a b c", PageRank::main, "a b c", "2");
    assertRefused("a whole number but found 'x' in: 1 x", ConnectedComponents::main, "1 2\n1 x");
    assertRefused("2 fields like the first line but found 1 in: 3", KMeans::main, "1 2\n3", "1");
    assertRefused("a finite number but found 'NaN'", KMeans::main, "1\nNaN", "1");
    assertRefused("a finite number but found '1e999'", KMeans::main, "1e999", "1");
    assertRefused("the label 0 or 1 but found '-1'", LogisticRegression::main, "1 2\n-1 3", "2");
    assertRefused("a time like 2026-", Sessionize::main, "ada 2026-03-09T10:00:00", "30");
    assertRefused(
        "a finite number but found '7,5'", SecondarySort::main, "a 2026-03-09T10:00Z 7,5");
  }

  @Test
  void badArgumentsAreRefused() {
    assertThatThrownBy(() -> run(PageRank::main, "a b"))
        .hasMessage("Usage: PageRank INPUT OUTPUT ITERATIONS");
    assertThatThrownBy(() -> run(KMeans::main, "1", "0"))
        .hasMessageContainingAll("'0' is not", "Usage: KMeans INPUT OUTPUT K");
    assertThatThrownBy(() -> run(KMeans::main, "1\n2\n1.0", "3"))
        .hasMessage("K is 3, but only 2 of the points differ");
  }

  private void assertRefused(
      String expected, Consumer<String[]> program, String input, String... more) {
    assertThatThrownBy(() -> run(program, input, more))
        .hasMessageContainingAll("Expected " + expected, "input.txt");
  }

  private static void assertNumbers(List<String> rows, Map<String, Double> expected) {
    Map<String, Double> actual =
        rows.stream()
            .map(row -> row.split("\t", 2))
            .collect(toMap(row -> row[0], row -> Double.valueOf(row[1])));
    assertThat(actual).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (name, value) -> assertThat(actual.get(name)).as(name).isCloseTo(value, within(1e-6)));
  }

  /** Returns the output for a file of {@code input} with a BOM, CRLF, blank lines and spaces. */
  private List<String> run(Consumer<String[]> program, String input, String... more)
      throws IOException {
    Path home = Files.createTempDirectory(directory, "run");
    String untidy = "\uFEFF" + input.replace(" ", " \t\u00A0").replace("\n", " \r\n\r\n \r\n  ");
    Path file = Files.writeString(home.resolve("input.txt"), untidy);
    Path output = home.resolve("output");
    program.accept(
        Stream.concat(Stream.of(file.toString(), output.toString()), Stream.of(more))
            .toArray(String[]::new));

    List<String> lines = new ArrayList<>();
    try (Stream<Path> parts = Files.list(output)) {
      for (Path part : parts.filter(AlgorithmsTest::isPart).sorted().toList()) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  private static boolean isPart(Path file) {
    return file.getFileName().toString().startsWith("part-");
  }
}
