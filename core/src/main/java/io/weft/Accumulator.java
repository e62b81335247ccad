package io.weft;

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
public interface Accumulator<T extends @Nullable Object, R> extends Serializable {
  /** Adds {@code value}, in a task or in the program. */
  void add(T value);

  /** Returns the sum of the finished tasks. Only the program can call this. */
  R value();

  /** Starts over from zero. Only the program can call this. */
  void reset();

  /** Returns the name that the accumulator was given, if any. */
  Optional<String> name();
}
