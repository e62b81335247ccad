package io.weft.benchmarks;

import io.weft.benchmarks.workload.Run;
import io.weft.benchmarks.workload.Scale;
import io.weft.benchmarks.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs workloads on the engines in turn, so that a change in the machine's load hits all alike. */
record Contest(List<Engine> engines, Storage storage, Scale scale, long seed, int runs) {
  private static final double NANOS_PER_SECOND = 1e9;

  /** Measures each workload. One that fails does not stop the others. */
  Report measure(List<Workload> workloads) throws InterruptedException {
    Report report = new Report(engines.stream().map(Engine::toString).toList());
    for (Workload workload : workloads) {
      try {
        report.add(workload, times(workload));
      } catch (IOException | UncheckedIOException e) {
        report.addFailure(workload, Objects.toString(e.getMessage(), e.toString()));
      }
    }
    return report;
  }

  /** Returns each engine's times in seconds, if all runs gave the same result. */
  private double[][] times(Workload workload) throws IOException, InterruptedException {
    double[][] seconds = new double[engines.size()][runs];
    Result first = null;
    for (int round = 0; round < runs; round++) {
      for (int side = 0; side < engines.size(); side++) {
        Engine engine = engines.get(side);
        Run run = storage.prepare(workload, scale, seed);
        double time = nanos(engine, run) / NANOS_PER_SECOND;
        if (workload.check() != Workload.Check.IN_PROGRAM) {
          Result result = checkedResult(engine, run, first);
          first = Objects.requireNonNullElse(first, result);
        }
        storage.deleteOutput(run);
        seconds[side][round] = time;
        System.err.printf(
            Locale.ROOT, "%s, run %d, %s: %.2f s%n", workload, round + 1, engine, time);
      }
    }
    return seconds;
  }

  private long nanos(Engine engine, Run run) throws IOException, InterruptedException {
    long start = System.nanoTime();
    engine.submit(run);
    if (run.workload().check() == Workload.Check.IN_PROGRAM) {
      return System.nanoTime() - start;
    }
    StringBuilder reported = new StringBuilder();
    storage.forEachLine(run.nanos(), reported::append);
    return Long.parseLong(reported.toString());
  }

  private Result checkedResult(Engine engine, Run run, @Nullable Result first) throws IOException {
    Result result = new Result(run.workload().check());
    try {
      storage.forEachLine(run.result(), result::add);
      result.requireSameAs(Objects.requireNonNullElse(first, result));
    } catch (Result.WrongException e) {
      throw new IOException(
          "%s's result in %s does not pass: %s".formatted(engine, run.result(), e.getMessage()), e);
    }
    return result;
  }
}
