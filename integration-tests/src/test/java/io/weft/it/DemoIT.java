package io.weft.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void printsTheTableOfTheGivenLogAndCleansUp(@TempDir Path directory) throws Exception {
    String line = "%s - - [%s +0000] \"GET / HTTP/1.1\" %d 5 \"-\" \"curl\"";
    Path log =
        Files.write(
            directory.resolve("my access.log"),
            List.of(
                line.formatted("10.0.0.1", "01/May/2024:10:00:00", 200),
                line.formatted("10.0.0.1", "01/May/2024:11:00:00", 404),
                line.formatted("10.0.0.2", "02/May/2024:10:00:00", 200)));
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    ProcessBuilder command =
        new ProcessBuilder(TestCluster.DISTRIBUTION + "/scripts/weft", "demo", log.toString());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("WEFT_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary);

    List<String> table = new Run(command).succeeds();

    assertThat(table)
        .anyMatch(row -> row.matches("2024-05-01\\s+2\\s+1\\s+1"))
        .anyMatch(row -> row.matches("2024-05-02\\s+1\\s+1\\s+0"));
    assertThat(temporary).isEmptyDirectory();
  }
}
