package io.weft.scheduler;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Sorts the executors by how busy they are, so that a decision need not look at all of them. */
final class Load {
  /** Executors with a core that has no task. */
  final Set<ExecutorState> withFreeCore = new LinkedHashSet<>();

  /** Executors whose queue has not been found full since their load last changed. */
  final Set<ExecutorState> withRoom = new LinkedHashSet<>();

  /** Executors with more tasks than cores. */
  final Set<ExecutorState> withQueue = new LinkedHashSet<>();

  /** Executors with no task at all and since when, longest first. */
  final Map<ExecutorState, Long> idleSince = new LinkedHashMap<>();

  private int attempts;

  /** Returns the number of attempts on all executors. */
  int attempts() {
    return attempts;
  }

  void add(Attempt attempt, long now) {
    attempts++;
    attempt.executor.attempts.put(attempt.id, attempt);
    update(attempt.executor, now);
  }

  void remove(Attempt attempt, long now) {
    attempts--;
    attempt.executor.attempts.remove(attempt.id);
    update(attempt.executor, now);
  }

  /** Sorts an executor anew, after it has come or gone or its load has changed. */
  void update(ExecutorState executor, long now) {
    Sets.setMember(withFreeCore, executor, !executor.gone && executor.freeCores() > 0);
    Sets.setMember(withRoom, executor, !executor.gone);
    Sets.setMember(withQueue, executor, executor.queueLength() > 0);
    idleSince.remove(executor);
    if (!executor.gone && executor.attempts.isEmpty()) {
      idleSince.put(executor, now);
    }
  }
}
