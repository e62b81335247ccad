/** Example programs. Start at {@link io.weft.examples.WordCount}. */
@NullMarked
package io.weft.examples;

import org.jspecify.annotations.NullMarked;
