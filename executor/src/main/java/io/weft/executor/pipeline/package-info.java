/** Streams of records, and the narrow operators that run over them as one loop. */
@NullMarked
package io.weft.executor.pipeline;

import org.jspecify.annotations.NullMarked;
