/** Access to files, for the driver and the executors alike. */
@NullMarked
package io.weft.io;

import org.jspecify.annotations.NullMarked;
