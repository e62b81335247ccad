package io.weft.config;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Every setting of Weft. The reference in the docs is generated from these constants. */
public final class Settings {
  private static final Map<String, Setting<?>> DECLARED = new LinkedHashMap<>();

  public static final Setting<Optional<Integer>> EXECUTORS =
      declare(
          "weft.executors",
          "",
          "A fixed number of executors. Without it, their number follows the waiting tasks.",
          optional(Settings::positive));

  public static final Setting<Integer> EXECUTOR_CORES =
      declare(
          "weft.executor.cores", "2", "Tasks that one executor runs at once.", Settings::positive);

  public static final Setting<Size> EXECUTOR_MEMORY =
      declare(
          "weft.executor.memory",
          "2g",
          "The size of an executor's whole container. Its heap and other limits follow from this.",
          Size::parse);

  public static final Setting<Optional<Size>> TASK_MEMORY =
      declare(
          "weft.task.memory",
          "",
          "What one task may hold before it spills, if less than its share of the executor's heap."
              + " A small value lets tests exercise spilling.",
          optional(Size::parse));

  public static final Setting<Optional<Integer>> LOCAL_THREADS =
      declare(
          "weft.local.threads",
          "",
          "Tasks that local mode runs at once. Without it, one for each processor.",
          optional(Settings::positive));

  public static final Setting<Integer> TASK_ATTEMPTS =
      declare(
          "weft.task.attempts",
          "4",
          "Failures of one task after which its job fails.",
          Settings::positive);

  public static final Setting<Boolean> LOCALITY =
      declare(
          "weft.locality",
          "true",
          "Whether containers and tasks are placed near the HDFS blocks that they read.",
          Settings::flag);

  private Settings() {}

  /** Returns the settings by key, in the order of their declaration. */
  public static Map<String, Setting<?>> all() {
    return Collections.unmodifiableMap(DECLARED);
  }

  private static <T> Setting<T> declare(
      String key, String defaultText, String description, Function<String, T> parser) {
    Setting<T> setting = new Setting<>(key, defaultText, description, parser);
    DECLARED.put(key, setting);
    return setting;
  }

  private static <T> Function<String, Optional<T>> optional(Function<String, T> parser) {
    return text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
  }

  private static int positive(String text) {
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw new IllegalArgumentException("expected a whole number above zero");
    }
    return Integer.parseInt(text);
  }

  private static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("expected true or false");
    }
    return Boolean.parseBoolean(text);
  }
}
