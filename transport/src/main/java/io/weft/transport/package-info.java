/** Authenticated connections that carry checksummed messages of bytes, in order. */
// Not @NullMarked, which javac warns of when it targets Java 8. NullAway checks it all the same.
package io.weft.transport;
