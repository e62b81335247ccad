/**
 * What both engines share: the workloads, their data, their user functions and the clock.
 *
 * <p>To add a workload, add a constant to {@link io.weft.benchmarks.workload.Workload}. The
 * compiler then asks for its job on each engine, and for its expected answer in the unit test.
 */
@NullMarked
package io.weft.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
