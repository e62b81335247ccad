/** The running engine: the scheduler's thread, and what links it to the program and the cluster. */
@NullMarked
package io.weft.master;

import org.jspecify.annotations.NullMarked;
