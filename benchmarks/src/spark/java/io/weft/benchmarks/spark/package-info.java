/** Spark's side of each workload. */
@NullMarked
package io.weft.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
