/** The stream of events in which the scheduler tells what an application is doing. */
@NullMarked
package io.weft.event;

import org.jspecify.annotations.NullMarked;
