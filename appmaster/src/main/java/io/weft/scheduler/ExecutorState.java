package io.weft.scheduler;

import io.weft.event.TaskId;
import io.weft.protocol.BlockHost;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An executor that has registered. */
final class ExecutorState {
  final int id;
  final int cores;
  final Place place;
  final Node node;
  final BlockHost blocks;

  /** The attempts that it has not reported on, oldest first, which is the order they start in. */
  final Map<TaskId, Attempt> attempts = new LinkedHashMap<>();

  boolean gone;

  ExecutorState(Signal.ExecutorReady ready, Place place, Node node) {
    this.id = ready.executor();
    this.cores = ready.cores();
    this.blocks = ready.blocks();
    this.place = place;
    this.node = node;
  }

  int freeCores() {
    return Math.max(0, cores - attempts.size());
  }

  int queueLength() {
    return Math.max(0, attempts.size() - cores);
  }

  /** Returns the attempts that wait for a thread, as far as the scheduler knows. */
  List<Attempt> queued() {
    return attempts.values().stream().skip(cores).toList();
  }
}
