package io.weft.scheduler;

import io.weft.protocol.OutputTable;
import io.weft.protocol.ToExecutor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tracks which plans and output tables each executor holds, so that it gets each one once. */
final class Briefings {
  /** The copies of one stage's table. */
  private static final class Copies {
    /** The {@link Outputs#version} as of which each executor has it. */
    final Map<ExecutorState, Long> holders = new LinkedHashMap<>();

    /** One instance serves all executors until the output changes. */
    @Nullable OutputTable latest;

    long builtAt;
  }

  private final Map<StageState, Set<ExecutorState>> plans = new HashMap<>();
  private final Map<StageState, Copies> tables = new HashMap<>();
  private final Outputs outputs;
  private final Outbox outbox;

  Briefings(Outputs outputs, Outbox outbox) {
    this.outputs = outputs;
    this.outbox = outbox;
  }

  /** Adds to the executor's next launch whatever it lacks to run this partition. */
  void prepare(ExecutorState executor, Partition partition) {
    StageState stage = partition.stage;
    if (plans.computeIfAbsent(stage, unused -> new LinkedHashSet<>()).add(executor)) {
      outbox.to(executor).plans.add(new ToExecutor.Plan(stage.id(), stage.stage.plan()));
    }
    stage.shuffles.forEach(shuffle -> sendTable(executor, shuffle, shuffle.changedAt));
    partition.cached.forEach(cached -> sendTable(executor, cached.stage, cached.changedAt));
  }

  void forgetPlan(StageState stage) {
    List.copyOf(plans.getOrDefault(stage, Set.of())).forEach(holder -> forget(holder, stage));
    plans.remove(stage);
  }

  /** Call this after {@link #forgetPlan}. */
  void forgetTable(StageState stage) {
    Copies copies = tables.remove(stage);
    if (copies != null) {
      copies.holders.keySet().forEach(holder -> forget(holder, stage));
    }
  }

  /** An executor forgets a stage's plan and its table together. */
  private void forget(ExecutorState executor, StageState stage) {
    outbox.to(executor).forgets.add(stage.id());
    Copies copies = tables.get(stage);
    if (copies != null) {
      copies.holders.remove(executor);
    }
  }

  private void sendTable(ExecutorState executor, StageState stage, long neededVersion) {
    Copies copies = tables.computeIfAbsent(stage, unused -> new Copies());
    if (copies.holders.getOrDefault(executor, -1L) >= neededVersion) {
      return;
    }
    if (copies.latest == null || copies.builtAt < stage.changedAt) {
      copies.latest = Outputs.tableOf(stage);
      copies.builtAt = outputs.version();
    }
    copies.holders.put(executor, copies.builtAt);
    outbox.to(executor).tables.add(copies.latest);
  }
}
