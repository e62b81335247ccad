/** The command line: runs a program on YARN or in this JVM, and shows how it goes. */
@NullMarked
package io.weft.client;

import org.jspecify.annotations.NullMarked;
