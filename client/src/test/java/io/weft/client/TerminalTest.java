package io.weft.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.program.Outcome;
import io.weft.program.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class TerminalTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private long now;

  @Test
  void withoutATerminalProgressIsALineNowAndThen() {
    Terminal terminal = new Terminal(out, err, descriptor -> false, () -> now);

    for (int done = 0; done <= 60; done++, now += 100) {
      terminal.show(progress(done));
    }

    assertThat(err.toString(UTF_8).lines())
        .containsExactly(
            "0/100 tasks of stage 1, count (2 executors, 1 stage done)",
            "50/100 tasks of stage 1, count (2 executors, 1 stage done)");
    assertThat(out.size()).isZero();
  }

  @Test
  void barsMakeWayForTheProgramAndNeverSplitItsLine() {
    Terminal terminal = new Terminal(err, err, descriptor -> true, () -> now);

    terminal.show(progress(25));
    terminal.programOut().print("half");
    terminal.show(progress(50));
    terminal.programOut().println(" a line");
    now = 1500;

    assertThat(terminal.conclude(Outcome.SUCCESS)).isZero();
    assertThat(err.toString(UTF_8))
        .isEqualTo(
            """
            [#####               ] 25/100 tasks of stage 1, count
            2 executors, 1 stage done
            \033[2F\033[Jhalf a line
            Finished in 1.5 s: 1 stage, 50 tasks
            """);
  }

  @Test
  void outputThatCannotBeWrittenIsNoSuccess() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    Terminal terminal = new Terminal(closed, err, descriptor -> false, () -> now);

    terminal.programOut().println("lost");

    assertThat(terminal.conclude(Outcome.SUCCESS)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("standard output was cut off");
  }

  private static Progress progress(int done) {
    return new Progress(List.of(new Progress.Running(1, "count", done, 100)), 1, done, 0, 2);
  }
}
