package io.weft.function;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A function that gives any number of records. */
@FunctionalInterface
public interface FlatMapFunction<T extends @Nullable Object, R extends @Nullable Object>
    extends Function<T, Iterator<R>> {}
