/** Finds a job's input files and cuts them into splits. */
@NullMarked
package io.weft.input;

import org.jspecify.annotations.NullMarked;
