package io.weft.executor.pipeline;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The records of a partition, read once. A record holds only until the next is asked for, since the
 * program may reuse the object. Pushing with {@link #drainTo} is faster than pulling.
 */
@FunctionalInterface
public interface Records {
  /** What {@link #next} returns from the end on. Null is a record like any other. */
  Object END = new Object();

  /** Takes records. */
  @FunctionalInterface
  interface Sink {
    void accept(@Nullable Object record);
  }

  @Nullable Object next();

  /** Pushes all remaining records. */
  default void drainTo(Sink sink) {
    for (Object record = next(); !isEnd(record); record = next()) {
      sink.accept(record);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  static boolean isEnd(@Nullable Object record) {
    return record == END;
  }

  /** Returns what {@code records} gives for each index below {@code count}. */
  static Records indexed(int count, IntFunction<@Nullable Object> records) {
    return new Records() {
      private int index;

      @Override
      public @Nullable Object next() {
        return index < count ? records.apply(index++) : END;
      }
    };
  }

  /** Returns the records of {@code count} parts, each opened when the one before it has ended. */
  static Records concat(int count, IntFunction<Records> parts) {
    return new Concatenated(count, parts);
  }

  /** Returns these records, and runs {@code action} once when they have ended. */
  default Records atEnd(Runnable action) {
    return new Finished(this, action);
  }
}
