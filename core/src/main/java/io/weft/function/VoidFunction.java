package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function that is called for its effect. */
@FunctionalInterface
public interface VoidFunction<T extends @Nullable Object> extends Serializable {
  /** Applies the function. An exception fails the task. */
  void call(T value) throws Exception;
}
