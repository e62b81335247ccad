/**
 * The operators on pairs, which work on rows of bytes: a key and a value, each as one of {@link
 * io.weft.codec.Fields}. They hold rows up to a budget and spill the rest.
 */
@NullMarked
package io.weft.executor.keyed;

import org.jspecify.annotations.NullMarked;
