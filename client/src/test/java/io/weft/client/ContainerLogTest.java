package io.weft.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.log.Log;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log, with the libraries and the settings that the distribution gives it. */
class ContainerLogTest {
  @Test
  void isWrittenEvenIfItStartsWhileTheJvmEnds(@TempDir Path logs) throws Exception {
    Process container =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "--class-path=" + System.getProperty("java.class.path"),
                "-D" + Log.DIRECTORY + "=" + logs,
                EarlyExit.class.getName())
            .redirectErrorStream(true)
            .start();

    String printed = new String(container.getInputStream().readAllBytes(), UTF_8);

    assertThat(container.waitFor()).as(printed).isZero();
    assertThat(logs.resolve("weft.log")).as(printed).content().contains("last words");
  }

  static final class EarlyExit {
    public static void main(String[] arguments) {
      Log.start(Path.of("../conf/log4j2.properties"));
      Log.info(EarlyExit.class, "last words");
      Runtime.getRuntime().addShutdownHook(new Thread(Log::flush));
    }
  }
}
