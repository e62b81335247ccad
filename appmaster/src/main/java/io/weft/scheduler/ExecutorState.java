package io.weft.scheduler;

import io.weft.event.TaskId;
import io.weft.protocol.BlockHost;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An executor that has registered, with the attempts that it has not yet reported on. */
final class ExecutorState {
  final int id;
  final int cores;
  final Place place;
  final Node node;
  final BlockHost blocks;

  /** The oldest attempts, one for each core. Executors start tasks in the order of their launch. */
  final Map<TaskId, Attempt> running = new LinkedHashMap<>();

  final Map<TaskId, Attempt> queued = new LinkedHashMap<>();

  /** The queued attempts that it has been asked to give back. */
  final Set<Attempt> recalled = new HashSet<>();

  boolean gone;

  ExecutorState(Signal.ExecutorReady ready, Place place, Node node) {
    this.id = ready.executor();
    this.cores = ready.cores();
    this.blocks = ready.blocks();
    this.place = place;
    this.node = node;
  }

  int freeCores() {
    return cores - running.size();
  }

  Optional<Attempt> find(TaskId task) {
    return Optional.ofNullable(running.getOrDefault(task, queued.get(task)));
  }

  void add(Attempt attempt) {
    (freeCores() > 0 ? running : queued).put(attempt.id, attempt);
  }

  /** Removes an attempt. If it had a core, the first in the queue has that now. */
  void remove(Attempt attempt) {
    if (running.remove(attempt.id) == null) {
      dequeue(attempt);
    } else if (!queued.isEmpty()) {
      Attempt next = queued.values().iterator().next();
      dequeue(next);
      add(next);
    }
  }

  private void dequeue(Attempt attempt) {
    queued.remove(attempt.id);
    recalled.remove(attempt);
  }
}
