package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of one argument. */
@FunctionalInterface
public interface Function<T extends @Nullable Object, R extends @Nullable Object>
    extends Serializable {
  /** Applies the function. An exception fails the task. */
  R call(T value) throws Exception;
}
