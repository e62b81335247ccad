/** Cuts the lineage graph into the stages that the scheduler runs. */
@NullMarked
package io.weft.planner;

import org.jspecify.annotations.NullMarked;
