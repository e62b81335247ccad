package io.weft.benchmarks;

import io.weft.benchmarks.workload.Run;
import java.io.IOException;

/** Starts applications on Weft or on Spark. Its {@code toString} is its name. */
interface Engine {
  /**
   * Does {@code run} in a new application, and returns when the submit command has exited.
   *
   * @throws IOException if the application failed
   */
  void submit(Run run) throws IOException, InterruptedException;
}
