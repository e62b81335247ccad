package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A function of two arguments that is called for its effect. */
@FunctionalInterface
public interface VoidFunction2<A extends @Nullable Object, B extends @Nullable Object>
    extends Serializable {
  /** Applies the function. An exception fails the task. */
  void call(A first, B second) throws Exception;
}
