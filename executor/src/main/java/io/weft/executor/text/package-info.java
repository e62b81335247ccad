/** Text files, read and written as lines of UTF-8. */
@NullMarked
package io.weft.executor.text;

import org.jspecify.annotations.NullMarked;
