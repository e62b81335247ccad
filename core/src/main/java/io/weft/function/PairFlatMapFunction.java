package io.weft.function;

import io.weft.Pair;
import org.jspecify.annotations.Nullable;

/** A function that gives any number of keys and values. */
@FunctionalInterface
public interface PairFlatMapFunction<
        T extends @Nullable Object, K extends @Nullable Object, V extends @Nullable Object>
    extends FlatMapFunction<T, Pair<K, V>> {}
