/** HDFS and YARN inside one JVM, and the demo that runs on them. */
@NullMarked
package io.weft.embedded;

import org.jspecify.annotations.NullMarked;
