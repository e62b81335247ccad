/** The executor: it takes tasks from the master, runs them on its threads and reports. */
@NullMarked
package io.weft.executor;

import org.jspecify.annotations.NullMarked;
