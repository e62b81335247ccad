package io.weft.config;

import java.util.function.Function;

/**
 * The declaration of one setting.
 *
 * @param defaultText the default as a user would write it, or empty where there is no value
 * @param parser throws IllegalArgumentException, saying what is expected, for a bad value
 */
public record Setting<T>(
    String key, String defaultText, String description, Function<String, T> parser) {}
