package io.weft;

import io.weft.plan.Tally;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sum that tasks add to and the program reads.
 *
 * <p>Sums are exact. A transformation adds once for each partition of its dataset, however often
 * that partition is computed; if it was read only in part, a fuller read replaces what it added. An
 * action's function adds once each time the action is called.
 *
 * @param <T> what is added
 * @param <R> the sum
 */
public abstract sealed class Accumulator<T extends @Nullable Object, R> implements Serializable
    permits LongAccumulator, DoubleAccumulator, CollectionAccumulator, CustomAccumulator {
  Accumulator() {}

  /** Adds {@code value}, in a task or in the program. */
  public abstract void add(T value);

  /** Returns the sum of the finished tasks. Only the program can call this. */
  public abstract R value();

  /** Starts over from zero. Only the program can call this. */
  public final void reset() {
    tally().reset();
  }

  /** Returns the name that the accumulator was given, if any. */
  public final Optional<String> name() {
    return tally().name();
  }

  abstract Tally<?> tally();
}
