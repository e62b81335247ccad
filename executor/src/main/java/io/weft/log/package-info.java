/** Weft's own log. */
@NullMarked
package io.weft.log;

import org.jspecify.annotations.NullMarked;
