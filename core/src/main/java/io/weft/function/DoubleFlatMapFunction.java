package io.weft.function;

import org.jspecify.annotations.Nullable;

/** A function that gives any number of numbers. */
@FunctionalInterface
public interface DoubleFlatMapFunction<T extends @Nullable Object>
    extends FlatMapFunction<T, Double> {}
