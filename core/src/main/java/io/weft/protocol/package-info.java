/** The messages between the master and its executors, which always run the same release. */
@NullMarked
package io.weft.protocol;

import org.jspecify.annotations.NullMarked;
