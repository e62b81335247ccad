/** The command that runs each workload on each engine, compares the results and reports times. */
@NullMarked
package io.weft.benchmarks;

import org.jspecify.annotations.NullMarked;
