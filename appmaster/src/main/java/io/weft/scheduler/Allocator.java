package io.weft.scheduler;

import io.weft.config.Config;
import io.weft.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** Decides how many executors to have: a fixed number, or as many as the tasks can use. */
final class Allocator {
  /** Executors that may be on their way at first. Later, as many as are ready, so they double. */
  static final int FIRST_WAVE = 16;

  /** How long an executor is kept with nothing to do. */
  static final long IDLE_MILLIS = 60_000;

  private final Optional<Integer> fixed;
  private final int max;
  private final int cores;
  private final Fleet fleet;
  private final Backlog backlog;
  private final Load load;
  private final LongSupplier clock;
  private int lastTarget;

  Allocator(Config config, Fleet fleet, Backlog backlog, Load load, LongSupplier clock) {
    this.fixed = config.get(Settings.EXECUTORS);
    this.max = config.get(Settings.MAX_EXECUTORS);
    this.cores = config.get(Settings.EXECUTOR_CORES);
    this.fleet = fleet;
    this.backlog = backlog;
    this.load = load;
    this.clock = clock;
  }

  /** Asks for the executors that are lacking, and withdraws the requests that are not needed. */
  void adjustRequests() {
    int tasks = backlog.size() + load.attempts();
    int target = fixed.orElseGet(() -> usableBy(tasks));
    if (tasks > 0) {
      lastTarget = target;
      if (fleet.size() < target) {
        HostShares.allot(target - fleet.size(), backlog.tasksByPlace(), fleet.countByHost(), cores)
            .forEach(fleet::request);
      }
    }
    fleet.withdrawDownTo(target);
  }

  /** Returns how many executors were wanted when there last were tasks. */
  int lastTarget() {
    return lastTarget;
  }

  /** Returns the executors to give back. Those that output relies on start their wait afresh. */
  List<ExecutorState> takeUnused() {
    List<ExecutorState> unused = new ArrayList<>();
    long now = clock.getAsLong();
    while (deadline().orElse(Long.MAX_VALUE) <= now) {
      ExecutorState executor = load.idleSince.keySet().iterator().next();
      load.idleSince.remove(executor);
      if (executor.node.reliesOn(executor)) {
        load.idleSince.put(executor, now);
      } else {
        unused.add(executor);
      }
    }
    return unused;
  }

  OptionalLong deadline() {
    return fixed.isPresent() || load.idleSince.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(load.idleSince.values().iterator().next() + IDLE_MILLIS);
  }

  private int usableBy(int tasks) {
    int ramp = fleet.readyCount() + Math.max(FIRST_WAVE, fleet.readyCount());
    return Math.min(Math.min(max, ramp), (tasks + cores - 1) / cores);
  }
}
