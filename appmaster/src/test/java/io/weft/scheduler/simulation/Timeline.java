package io.weft.scheduler.simulation;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** A clock, in microseconds, that jumps from one planned step to the next. */
final class Timeline {
  static final long MILLI = 1_000;
  static final long SECOND = 1_000_000;

  private static final int MAX_STEPS = 200_000;

  private record Step(long time, long number, Runnable action) {}

  /** A connection: what is sent over it is late by a random time, but stays in order. */
  final class Channel {
    private final long maxDelay;
    private long lastArrival;

    Channel(long maxDelay) {
      this.maxDelay = maxDelay;
    }

    void send(Runnable delivery) {
      lastArrival = Math.max(lastArrival, now + random.nextLong(maxDelay / 2, maxDelay + 1));
      after(lastArrival - now, delivery);
    }
  }

  final SplittableRandom random;
  private final Queue<Step> steps =
      new PriorityQueue<>(Comparator.comparingLong(Step::time).thenComparingLong(Step::number));
  private long now;
  private long planned;

  Timeline(long seed) {
    random = new SplittableRandom(seed);
  }

  long now() {
    return now;
  }

  void after(long delay, Runnable action) {
    steps.add(new Step(now + delay, planned++, action));
  }

  /** Runs until nothing more is planned. */
  void run() {
    for (int taken = 0; !steps.isEmpty(); taken++) {
      Auditor.check(taken < MAX_STEPS, "The run does not end", now);
      Step step = steps.remove();
      now = step.time();
      step.action().run();
    }
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
