package io.weft.function;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Gives what a value is compared by, and can travel to executors. */
@FunctionalInterface
public interface KeyExtractor<T extends @Nullable Object, K>
    extends java.util.function.Function<T, K>, Serializable {}
