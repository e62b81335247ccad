/** Makes a job's output appear whole, from the list of the attempts that the scheduler accepted. */
@NullMarked
package io.weft.commit;

import org.jspecify.annotations.NullMarked;
