/** Settings: each is declared once, in {@link io.weft.config.Settings}. */
@NullMarked
package io.weft.config;

import org.jspecify.annotations.NullMarked;
