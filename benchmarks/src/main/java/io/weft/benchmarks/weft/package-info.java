/** Weft's side of each workload. */
@NullMarked
package io.weft.benchmarks.weft;

import org.jspecify.annotations.NullMarked;
