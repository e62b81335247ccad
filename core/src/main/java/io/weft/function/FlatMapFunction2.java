package io.weft.function;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A function of two arguments that gives any number of records. */
@FunctionalInterface
public interface FlatMapFunction2<
        A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
    extends Function2<A, B, Iterator<R>> {}
