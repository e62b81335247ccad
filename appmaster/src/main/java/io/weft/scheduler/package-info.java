/**
 * The DAG scheduler: signals go in and commands come out. It knows nothing of YARN, Netty, threads
 * or the wall clock, so the same code runs on a cluster, in local mode and in a simulation.
 */
@NullMarked
package io.weft.scheduler;

import org.jspecify.annotations.NullMarked;
