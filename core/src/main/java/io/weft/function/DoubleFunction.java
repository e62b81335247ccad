package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function that gives a number. */
@FunctionalInterface
public interface DoubleFunction<T extends @Nullable Object> extends Serializable {
  /** Applies the function. An exception fails the task. */
  double call(T value) throws Exception;
}
