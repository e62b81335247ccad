/** Counted memory: one pool for each executor, and a budget from it for each operator. */
@NullMarked
package io.weft.executor.memory;

import org.jspecify.annotations.NullMarked;
