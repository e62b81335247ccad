package io.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CombinedLogParserTest {
  private static final String LINE = CombinedLogParser.SAMPLE;
  private static final Request REQUEST =
      new Request("192.0.2.1", LocalDate.of(2026, 3, 9).toEpochDay(), 200);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET /      | GET /\\"a\\" 404 0 \\"b
          curl/8.5.0 | ends in a backslash \\\\
          curl/8.5.0 | ''
          - -        | - first middle last
          - -        | - sales - [north]
          - -        | - ""
          - -        | identity two words
          - -        | identity -
          512        | -
          512        | 98765432109876543210
          8.5.0"     | 8.5.0" 1532 "TLSv1.3"
          192.       | '  192.'
          """)
  void readsTheSameRequestWhenAnotherFieldVaries(String part, String replacement) {
    assertThat(CombinedLogParser.parse(changed(part, replacement))).contains(REQUEST);
  }

  @ParameterizedTest
  @CsvSource({"2001:db8::1", "::1", "crawler-7.example.org"})
  void takesAnyAddressOrHostNameForTheClient(String client) {
    assertThat(CombinedLogParser.parse(changed("192.0.2.1", client)).map(Request::client))
        .contains(client);
  }

  @ParameterizedTest
  @CsvSource({
    "01/Jan/2026:00:59:59 +0100, 2025-12-31",
    "01/Jan/2026:01:00:00 +0100, 2026-01-01",
    "28/Feb/2024:20:30:00 -0330, 2024-02-29",
    "28/Feb/2024:20:29:59 -0330, 2024-02-28",
    "30/Sep/2026:23:45:00 -0030, 2026-10-01",
    "31/Dec/1969:23:59:59 +0000, 1969-12-31"
  })
  void convertsTheTimeToADayInUtc(String time, LocalDate day) {
    String line = changed("09/Mar/2026:14:05:59 +0100", time);

    assertThat(CombinedLogParser.parse(line).map(Request::epochDay)).contains(day.toEpochDay());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          09/Mar    | 30/Feb
          Mar       | Mrz
          14:05     | 24:05
          +0100     | +0175
          +0100     | 00100
          200       | 2000
          200       | -20
          512       | many
          - -       | -
          8.5.0"    | 8.5.0\\"
          192.0.2.1 | www.example.com:443 192.0.2.1
          """)
  void rejectsALineWithABadField(String part, String replacement) {
    assertThat(CombinedLogParser.parse(changed(part, replacement))).isEmpty();
  }

  @Test
  void rejectsALineThatIsCutShortAnywhere() {
    for (int length = 0; length < LINE.length(); length++) {
      assertThat(CombinedLogParser.parse(LINE.substring(0, length))).isEmpty();
    }
  }

  @Test
  void readsAFieldOfAMillionEscapes() {
    assertThat(CombinedLogParser.parse(changed("curl", "\\\"".repeat(1_000_000))))
        .contains(REQUEST);
  }

  private static String changed(String part, String replacement) {
    assertThat(LINE).containsOnlyOnce(part);
    return LINE.replace(part, replacement);
  }
}
