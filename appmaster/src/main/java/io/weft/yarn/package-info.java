/** The ApplicationMaster: runs the program, and gets its executors from YARN. */
@NullMarked
package io.weft.yarn;

import org.jspecify.annotations.NullMarked;
