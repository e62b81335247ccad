/** One running task attempt: what it holds, what it counts, and why it failed. */
@NullMarked
package io.weft.executor.task;

import org.jspecify.annotations.NullMarked;
