package io.weft.benchmarks;

import io.weft.benchmarks.workload.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The built source tree, and the commands that are run from it. */
record Checkout(Path root) {
  /** Returns the jar that holds both engines' jobs. */
  Path jobsJar() {
    return root.resolve("benchmarks/target/weft-benchmarks-with-spark.jar");
  }

  Path weftScript() {
    return root.resolve("client/target/weft/scripts/weft");
  }

  Path sparkModule() {
    return root.resolve("benchmarks/spark");
  }

  Path sparkHome() {
    return sparkModule().resolve("target");
  }

  /** Returns where logs go, and the data of local runs. It outlives {@code mvn clean}. */
  Path work() {
    return root.resolve("benchmarks/work");
  }

  /** Runs {@code launcher} on the jobs' jar, and keeps what it prints until its next such run. */
  void launch(Engine engine, ProcessBuilder launcher, Run run)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(work().resolve("logs"));
    Path log = logs.resolve(run.workload() + "-" + engine + ".log");
    launcher.command().add(jobsJar().toString());
    launcher.command().addAll(run.arguments());
    int status = launcher.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();
    if (status != 0) {
      throw new IOException("%s exited with status %s; see %s".formatted(engine, status, log));
    }
  }
}
