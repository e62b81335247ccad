package io.weft.benchmarks.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One engine's side of the workloads. The clock is here, so that it is the same for both. */
public abstract class Jobs {
  protected static final int PAGERANK_ITERATIONS = 10;

  protected final Run run;

  /** A job whose result comes back to the program puts it here, to be saved off the clock. */
  protected final List<String> collected = new ArrayList<>();

  protected Jobs(Run run) {
    this.run = run;
  }

  /** Returns the job, which either writes {@link Run#result} or fills {@link #collected}. */
  protected abstract Runnable job(Workload workload);

  /** Counts {@code numbers} in a job of one stage. */
  protected abstract long count(List<Integer> numbers);

  protected abstract void save(List<String> lines, String directory);

  /** Runs a trivial job, which shows that the executors are up, and then times the workload's. */
  public final void measure() {
    long count = count(numbers(Workload.PARTITIONS));
    if (count != Workload.PARTITIONS) {
      throw new IllegalStateException("The trivial job counted " + count + " records");
    }
    long start = System.nanoTime();
    job(run.workload()).run();
    long nanos = System.nanoTime() - start;

    if (!collected.isEmpty()) {
      save(collected, run.result());
    }
    if (run.workload().check() != Workload.Check.IN_PROGRAM) {
      save(List.of(Long.toString(nanos)), run.nanos());
    }
  }

  protected final int emptyTasks() {
    return run.scale().of(10_000);
  }

  /** Returns the input of each tiny job. They differ, so that no job's result serves another. */
  protected final List<List<Integer>> tinyInputs() {
    return IntStream.range(0, run.scale().of(200)).mapToObj(job -> numbers(100 + job)).toList();
  }

  private static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }
}
