package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of two arguments. */
@FunctionalInterface
public interface Function2<
        A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
    extends Serializable {
  /** Applies the function. An exception fails the task. */
  R call(A first, B second) throws Exception;
}
