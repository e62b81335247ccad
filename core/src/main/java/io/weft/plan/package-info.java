/** The lineage graph behind the API, and the flat plans in which it reaches executors. */
@NullMarked
package io.weft.plan;

import org.jspecify.annotations.NullMarked;
