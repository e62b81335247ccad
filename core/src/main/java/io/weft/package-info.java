/** The API that programs are written against. Start at {@link io.weft.WeftContext}. */
@NullMarked
package io.weft;

import org.jspecify.annotations.NullMarked;
