package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of no arguments. */
@FunctionalInterface
public interface Function0<R extends @Nullable Object> extends Serializable {
  /** Applies the function. An exception fails the task. */
  R call() throws Exception;
}
