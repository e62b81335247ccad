/** Operators within a partition that need a buffer, a file or more than one input. */
@NullMarked
package io.weft.executor.narrow;

import org.jspecify.annotations.NullMarked;
