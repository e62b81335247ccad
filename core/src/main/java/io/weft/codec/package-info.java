/**
 * Records as bytes. Every value starts with a {@link io.weft.codec.Tag}, so a stream may mix
 * classes and hold nulls, and nothing needs to be registered.
 */
@NullMarked
package io.weft.codec;

import org.jspecify.annotations.NullMarked;
