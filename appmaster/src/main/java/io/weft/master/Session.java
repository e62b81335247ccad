package io.weft.master;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.event.Event;
import io.weft.input.TextFiles;
import io.weft.io.FileSystems;
import io.weft.plan.Action;
import io.weft.plan.CurrentTask;
import io.weft.plan.Engine;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.Source;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One context's use of a master. Closing it ends the context's jobs and listeners. */
final class Session implements Engine {
  private final Master master;
  private final boolean ownsMaster;
  private final Set<RunningJob> jobs = new HashSet<>();
  private final List<Consumer<Event>> listeners = new ArrayList<>();
  private boolean closed;

  Session(Master master, boolean ownsMaster) {
    this.master = master;
    this.ownsMaster = ownsMaster;
  }

  @Override
  public ClassLoader programLoader() {
    return master.programLoader();
  }

  @Override
  public int defaultParallelism() {
    return master.parallelism();
  }

  @Override
  public Source textFiles(String paths, int minPartitions) {
    return new TextFiles(paths, minPartitions, master.parallelism(), master.fileSystems());
  }

  @Override
  public List<List<byte[]>> run(Action action) {
    return await(action).stream().map(RunningJob.Result::frames).toList();
  }

  @Override
  public void saveText(Node lines, String path, String site) {
    lines.partitions(); // A missing input is found before any directory is made.
    master.save(
        path,
        attempts -> {
          Node write = lines.then(new Operator.WriteText(FileSystems.encode(attempts)), site);
          return await(Action.onAll(write, Action.Kind.PURE)).stream()
              .map(RunningJob.Result::task)
              .toList();
        });
  }

  @Override
  public synchronized void addListener(Consumer<Event> listener) {
    listeners.add(listener);
    master.addListener(listener);
  }

  @Override
  public void close() {
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      jobs.forEach(job -> master.cancel(job, "its context was closed"));
      listeners.forEach(master::removeListener);
    }
    if (ownsMaster) {
      master.close();
    }
  }

  private List<RunningJob.Result> await(Action action) {
    if (CurrentTask.get() != null) {
      throw new IllegalStateException(
          "An action cannot run inside a function of another. Use a join, or collect the data first.");
    }
    RunningJob job = master.prepare(action);
    start(job);
    try {
      return job.await(programLoader(), () -> master.cancel(job, "its thread was interrupted"));
    } finally {
      forget(job);
      Reference.reachabilityFence(action); // Its lineage keeps the stages from being released.
    }
  }

  private synchronized void start(RunningJob job) {
    if (closed) {
      throw new WeftException(
          ErrorCode.CANCELLED, job.job().name() + " came after its context was closed");
    }
    jobs.add(job);
    master.submit(job);
  }

  private synchronized void forget(RunningJob job) {
    jobs.remove(job);
  }
}
