/** Runs a user's program and says how it ended, alike on YARN and in local mode. */
@NullMarked
package io.weft.program;

import org.jspecify.annotations.NullMarked;
