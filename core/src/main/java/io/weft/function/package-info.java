/**
 * The functions that programs pass to operators. They travel to executors by Java serialization.
 */
@NullMarked
package io.weft.function;

import org.jspecify.annotations.NullMarked;
