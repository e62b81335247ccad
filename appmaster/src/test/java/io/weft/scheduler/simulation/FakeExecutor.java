package io.weft.scheduler.simulation;

import static io.weft.scheduler.simulation.Auditor.check;

import io.weft.ErrorCode;
import io.weft.event.TaskId;
import io.weft.event.TaskMetrics;
import io.weft.parcel.Parcel;
import io.weft.protocol.BlockHost;
import io.weft.protocol.Failure;
import io.weft.protocol.OutputTable;
import io.weft.protocol.TaskReport;
import io.weft.protocol.ToExecutor;
import io.weft.scheduler.Signal;
import io.weft.scheduler.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An executor that holds the scheduler strictly to the contract of {@link ToExecutor}. */
final class FakeExecutor {
  /** One output that a task reads, with its server unless it is empty. */
  private record Read(TaskId producer, Optional<BlockHost> server) {}

  final int id;
  final FakeNode node;
  private final Simulation world;
  private final Timeline timeline;
  private final Timeline.Channel inbound;
  private final Timeline.Channel outbound;
  private final Set<Integer> plans = new HashSet<>();
  private final Map<Integer, OutputTable> tables = new HashMap<>();
  private final Map<TaskId, List<Read>> queued = new LinkedHashMap<>();
  private final Set<TaskId> running = new HashSet<>();
  private final Set<TaskId> doomed = new HashSet<>();
  private boolean dead;

  FakeExecutor(int id, FakeNode node, Simulation world) {
    this.id = id;
    this.node = node;
    this.world = world;
    timeline = world.timeline;
    inbound = timeline.new Channel(world.latency);
    outbound = timeline.new Channel(world.latency);
  }

  void register() {
    if (!dead) {
      outbound.send(() -> world.signal(node.readinessOf(id, world.cores)));
    }
  }

  /** Stops at once. What it has already sent still arrives. */
  void die() {
    dead = true;
    node.executors.remove(this);
    node.disturbed = true;
  }

  boolean holdsNothing() {
    return plans.isEmpty() && tables.isEmpty() && queued.isEmpty() && running.isEmpty();
  }

  void send(ToExecutor message) {
    inbound.send(() -> handle(message));
  }

  private void handle(ToExecutor message) {
    if (dead) {
      return;
    }
    if (message instanceof ToExecutor.Launch launch) {
      launch.plans().forEach(plan -> check(plans.add(plan.stage()), "A plan came twice", plan));
      launch.tables().forEach(table -> tables.put(table.stage(), table));
      launch.tasks().forEach(task -> queued.put(task.id(), readsOf(task.id())));
    } else if (message instanceof ToExecutor.Kill kill) {
      kill.tasks().forEach(this::takeBack);
      kill.tasks().stream().filter(running::contains).forEach(doomed::add);
    } else if (message instanceof ToExecutor.Recall recall) {
      recall.tasks().forEach(this::takeBack);
    } else if (message instanceof ToExecutor.Forget forget) {
      forget.stages().forEach(plans::remove);
      forget.stages().forEach(tables::remove);
    } else if (message instanceof ToExecutor.Delete delete) {
      node.files.keySet().removeIf(file -> delete.stages().contains(file.stage()));
    }
    startTasks();
  }

  private List<Read> readsOf(TaskId task) {
    check(plans.contains(task.stage()), "A task came without its plan", task);
    Stage stage = world.program.stageOf(task);
    List<Read> reads = new ArrayList<>();
    for (Stage shuffle : stage.shuffles()) {
      check(tables.containsKey(shuffle.id()), "A task came without its table", task);
      for (int partition = 0; partition < shuffle.inputs().size(); partition++) {
        reads.add(lookUp(task, shuffle, partition));
      }
    }
    for (Stage.CachedPartition cached : stage.inputs().get(task.partition()).cached()) {
      reads.add(lookUp(task, cached.stage(), cached.partition()));
    }
    return reads;
  }

  private Read lookUp(TaskId reader, Stage stage, int partition) {
    OutputTable table = tables.get(stage.id());
    check(table != null, "A task came without its table", reader);
    int index = table.hostIndexes()[partition];
    check(index != OutputTable.MISSING, "A task reads a missing output", reader);
    return new Read(
        new TaskId(stage.id(), partition, table.attempts()[partition]),
        index == OutputTable.EMPTY ? Optional.empty() : Optional.of(table.hosts().get(index)));
  }

  private void takeBack(TaskId task) {
    if (queued.remove(task) != null) {
      report(new TaskReport(task, new TaskReport.Killed(), TaskMetrics.NONE));
    }
  }

  private void startTasks() {
    while (running.size() < world.cores && !queued.isEmpty()) {
      TaskId task = queued.keySet().iterator().next();
      List<Read> reads = queued.remove(task);
      running.add(task);
      // Input is read as a task starts, so it may be gone by the time the task succeeds.
      TaskReport.Outcome outcome = run(task, reads);
      long typical = world.program.natureOf(task).micros();
      long micros = timeline.random.nextLong(typical / 2, typical * 3 / 2 + 1);
      timeline.after(micros, () -> end(task, outcome, micros));
    }
  }

  private TaskReport.Outcome run(TaskId task, List<Read> reads) {
    List<Value> inputs = new ArrayList<>();
    for (Read read : reads) {
      if (read.server().isPresent()) {
        FakeNode holder = world.nodes.get(read.server().get().node());
        boolean answers = holder.equals(node) || holder.answersAt(read.server().get().port());
        if (!answers || !holder.files.containsKey(read.producer())) {
          world.count("input lost");
          return new TaskReport.InputLost(read.producer(), !answers, "cannot fetch");
        }
      }
      inputs.add(world.program.computed.get(read.producer()));
    }
    Program.Nature nature = world.program.natureOf(task);
    Value value = Value.compute(task, inputs, nature.random() ? timeline.random.nextLong() : 0);
    world.program.computed.put(task, value);
    if (timeline.chance(world.taskFailureRate)) {
      ErrorCode code = timeline.chance(0.1) ? ErrorCode.INPUT_CHANGED : ErrorCode.USER_CODE_FAILED;
      world.inject("task failed", code);
      return new TaskReport.Failed(Failure.of(code, "thrown"));
    }
    if (world.program.stageOf(task).kind() == Stage.Kind.RESULT) {
      return new TaskReport.Returned(Parcel.EMPTY, 0, new byte[0]);
    }
    long bytes = nature.sparse() && value.digest() % 2 == 0 ? 0 : 1;
    long fingerprint = world.blindFingerprints ? 0 : value.digest();
    return new TaskReport.Stored(fingerprint, new long[] {0, bytes}, new byte[0]);
  }

  private void end(TaskId task, TaskReport.Outcome outcome, long micros) {
    if (dead) {
      return;
    }
    running.remove(task);
    if (outcome instanceof TaskReport.Stored stored && stored.partitionBytes()[1] > 0) {
      node.files.put(task, world.program.computed.get(task));
    }
    // A kill may come too late to stop a task.
    boolean killed = doomed.remove(task) && timeline.chance(0.5);
    TaskMetrics metrics = new TaskMetrics(micros * 1_000, 0, 0, 0, 0, 0, 0);
    report(new TaskReport(task, killed ? new TaskReport.Killed() : outcome, metrics));
    startTasks();
  }

  private void report(TaskReport report) {
    outbound.send(() -> world.signal(new Signal.TasksEnded(id, List.of(report))));
  }
}
