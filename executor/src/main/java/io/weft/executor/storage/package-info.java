/** Pages on the node's disks: shuffle output, cached partitions and spills. */
@NullMarked
package io.weft.executor.storage;

import org.jspecify.annotations.NullMarked;
