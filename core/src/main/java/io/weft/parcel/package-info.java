/** Records on their way between the program and its tasks, in a message or in a shared file. */
@NullMarked
package io.weft.parcel;

import org.jspecify.annotations.NullMarked;
