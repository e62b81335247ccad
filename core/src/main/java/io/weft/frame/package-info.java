/** Checksummed, counted frames: the form of all that Weft stores or sends between tasks. */
@NullMarked
package io.weft.frame;

import org.jspecify.annotations.NullMarked;
