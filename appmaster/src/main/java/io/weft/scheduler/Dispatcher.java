package io.weft.scheduler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** Keeps the cores busy: fills free ones, then the queues, and takes queued tasks to free cores. */
final class Dispatcher {
  private final Backlog backlog;
  private final Load load;
  private final Placement placement;
  private final Attempts attempts;

  Dispatcher(Backlog backlog, Load load, Placement placement, Attempts attempts) {
    this.backlog = backlog;
    this.load = load;
    this.placement = placement;
    this.attempts = attempts;
  }

  void dispatch() {
    placement.begin();
    deal(load.withFreeCore, /* queue= */ false);
    deal(load.withRoom, /* queue= */ true);
    if (!load.withFreeCore.isEmpty() && !load.withQueue.isEmpty()) {
      recallForFreeCores();
    }
  }

  OptionalLong deadline() {
    return placement.deadline();
  }

  /** Deals tasks like cards, one to each executor in turn, so that they spread evenly. */
  private void deal(Set<ExecutorState> executors, boolean queue) {
    for (Placement.Reach reach : Placement.Reach.values()) {
      if (backlog.size() == 0) {
        return;
      }
      Deque<ExecutorState> turns = new ArrayDeque<>(executors);
      while (!turns.isEmpty() && backlog.size() > 0) {
        ExecutorState executor = turns.pop();
        if ((queue || executor.freeCores() > 0) && launchOn(executor, reach)) {
          turns.add(executor);
        }
      }
    }
  }

  private boolean launchOn(ExecutorState executor, Placement.Reach reach) {
    Ticket ticket = placement.pick(executor, reach);
    if (ticket == null) {
      return false;
    }
    if (executor.queueLength() >= executor.cores * ticket.partition().stage.queueDepth.perCore()) {
      load.withRoom.remove(executor);
      return false;
    }
    backlog.serve(ticket);
    attempts.launch(ticket, executor);
    return true;
  }

  private void recallForFreeCores() {
    int wanted = load.withFreeCore.stream().mapToInt(ExecutorState::freeCores).sum();
    List<List<Attempt>> queues = load.withQueue.stream().map(ExecutorState::queued).toList();
    for (List<Attempt> queue : queues) {
      wanted -=
          (int) queue.stream().filter(queued -> queued.recalled && queued.isCurrent()).count();
    }
    Predicate<Attempt> wouldMove = placement.wouldMoveTo(load.withFreeCore);
    for (Iterator<List<Attempt>> next = queues.iterator(); wanted > 0 && next.hasNext(); ) {
      List<Attempt> movable =
          next.next().stream()
              .filter(queued -> queued.isCurrent() && !queued.recalled && wouldMove.test(queued))
              .toList();
      // Of a deep queue take half, or short tasks would cross over one round trip at a time.
      int count = Math.max(Math.min(wanted, movable.size()), movable.size() / 2);
      movable.subList(movable.size() - count, movable.size()).forEach(attempts::recall);
      wanted -= count;
    }
  }
}
