package io.weft.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.config.Setting;
import io.weft.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Generates the reference and the defaults file from {@link Settings}, and keeps them current. */
class SettingsReferenceTest {
  private static final Path PROJECT = Path.of("..");
  private static final String REGENERATE =
      "mvn test -pl client -am -Dtest=SettingsReferenceTest"
          + " -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

  @Test
  void theReferenceListsEverySetting() throws IOException {
    StringBuilder text =
        new StringBuilder(
            """
            <!-- Generated from io.weft.config.Settings by SettingsReferenceTest. -->
            # Settings

            Give a setting as `--conf KEY=VALUE`, or for all runs in `conf/weft-defaults.properties`.
            An option such as `--queue` wins over `--conf`, and that over the file. An unknown key or a
            bad value is an error. A size is a whole number with a unit, such as `512m` or `4g`.

            | Setting | Default | Meaning |
            |---|---|---|
            """);
    for (Setting<?> setting : Settings.all().values()) {
      String given = setting.defaultText().isEmpty() ? "" : "`" + setting.defaultText() + "`";
      text.append("| `%s` | %s | %s |\n".formatted(setting.key(), given, setting.description()));
    }
    assertCurrent("docs/settings.md", text.toString());
  }

  @Test
  void theDefaultsFileListsEverySetting() throws IOException {
    StringBuilder text =
        new StringBuilder("# Settings for every run. Remove the # before a key to change it.\n");
    for (Setting<?> setting : Settings.all().values()) {
      String wrapped = setting.description().replaceAll("(.{1,96})(?: |$)", "# $1\n");
      text.append("\n%s#%s=%s\n".formatted(wrapped, setting.key(), setting.defaultText()));
    }
    assertCurrent(Distribution.DEFAULTS_FILE, text.toString());
  }

  private static void assertCurrent(String name, String expected) throws IOException {
    Path file = PROJECT.resolve(name);
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(file, expected);
    }
    assertThat(Files.readString(file))
        .as("%s is stale. To write it again: %s", name, REGENERATE)
        .isEqualTo(expected);
  }
}
