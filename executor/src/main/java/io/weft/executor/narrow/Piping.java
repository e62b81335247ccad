package io.weft.executor.narrow;

import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.executor.task.UserFailure;
import io.weft.io.Io;
import io.weft.plan.Operator;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs a command over a partition. Its three streams are scratch files, so it cannot block on a
 * full pipe, and none of its output is used unless it succeeds.
 */
public final class Piping {
  private static final int QUOTED_ERROR_BYTES = 2_000;

  private final Task task;
  private final Operator.Pipe pipe;
  private final Charset charset;

  private Piping(Task task, Operator.Pipe pipe) {
    this.task = task;
    this.pipe = pipe;
    this.charset = Charset.forName(pipe.charset());
  }

  public static Records pipe(Task task, Records input, Operator.Pipe pipe, String site) {
    Piping piping = new Piping(task, pipe);
    Path lines = Io.get(() -> piping.write(input));
    try {
      return piping.read(piping.run(lines));
    } catch (IOException | InterruptedException e) {
      throw new UserFailure(site, "", e);
    }
  }

  private Path write(Records input) throws IOException {
    Path file = scratch();
    try (PrintStream out =
        new PrintStream(new BufferedOutputStream(Files.newOutputStream(file)), false, charset)) {
      input.drainTo(record -> out.print(record + "\n"));
      if (out.checkError()) {
        throw new IOException("Cannot write the input of a command to " + file);
      }
    }
    return file;
  }

  private Path run(Path input) throws IOException, InterruptedException {
    Path output = scratch();
    Path errors = scratch();
    ProcessBuilder builder =
        new ProcessBuilder(pipe.command())
            .redirectInput(input.toFile())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile());
    builder.environment().putAll(pipe.environment());
    Process process = builder.start();
    Closeable kill =
        task.own(
            () -> {
              process.descendants().forEach(ProcessHandle::destroyForcibly);
              process.destroyForcibly();
            });
    int status = process.waitFor();
    task.close(kill);
    Files.delete(input);
    Files.copy(errors, System.err);
    if (status != 0) {
      throw new IOException(
          "The command %s exited with %d. %s"
              .formatted(pipe.command(), status, endOf(errors))
              .strip());
    }
    return output;
  }

  private Records read(Path output) throws IOException {
    BufferedReader lines =
        task.own(new BufferedReader(new InputStreamReader(Files.newInputStream(output), charset)));
    return () -> {
      task.checkAlive();
      String line = Io.get(lines::readLine);
      return line == null ? Records.END : line;
    };
  }

  private String endOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Files.size(file) - QUOTED_ERROR_BYTES);
      return new String(in.readAllBytes(), charset);
    }
  }

  private Path scratch() throws IOException {
    Path file = task.files().scratch();
    task.own(() -> Files.deleteIfExists(file));
    return file;
  }
}
