/** What every container needs to start, and the main class of an executor's process. */
@NullMarked
package io.weft.container;

import org.jspecify.annotations.NullMarked;
