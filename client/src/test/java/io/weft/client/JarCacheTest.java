package io.weft.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarCacheTest {
  private static final Instant MARCH = Instant.parse("2030-03-10T00:00:00Z");
  private static final Instant APRIL = Instant.parse("2030-04-10T00:00:00Z");
  private static final Instant MAY = Instant.parse("2030-05-10T00:00:00Z");

  @TempDir Path directory;

  @Test
  void knownContentIsNotUploadedAgain() throws IOException {
    FileStatus first = cache(MARCH).put(text("a"));
    Content unreadable =
        new Content(
            ".jar",
            text("a").identity(),
            out -> {
              throw new AssertionError("uploaded again");
            });

    assertThat(cache(MARCH).put(unreadable).getPath()).isEqualTo(first.getPath());
    assertThat(cache(MARCH).put(text("b")).getPath()).isNotEqualTo(first.getPath());
  }

  @Test
  void anUploadThatBreaksOffLeavesNoEntry() {
    Content broken =
        new Content(
            ".jar",
            text("ab").identity(),
            out -> {
              out.write('a');
              throw new IOException("cut");
            });

    assertThatThrownBy(() -> cache(MARCH).put(broken)).hasMessage("cut");
    assertThat(directory.resolve("2030-03")).isEmptyDirectory();
  }

  @Test
  void aFileThatChangesDuringItsUploadIsRefused() {
    AtomicInteger version = new AtomicInteger();
    Content.Bytes changing = out -> out.write(version.incrementAndGet());

    assertThatThrownBy(() -> cache(MARCH).put(new Content(".jar", changing, changing)))
        .hasMessageContaining("changed");
    assertThat(directory.resolve("2030-03")).isEmptyDirectory();
  }

  @Test
  void oldMonthsGoOnceNoApplicationNeedsThem() throws Exception {
    for (Instant time : List.of(MARCH, APRIL, MAY)) {
      cache(time).put(text("a"));
    }

    cache(MAY).prune(() -> MARCH);
    assertThat(directory.toFile().list()).containsOnly("2030-03", "2030-04", "2030-05");

    cache(MAY).prune(() -> MAY);
    assertThat(directory.toFile().list()).containsOnly("2030-04", "2030-05");
  }

  private JarCache cache(Instant now) throws IOException {
    FileSystem files = new RawLocalFileSystem();
    files.initialize(directory.toUri(), new Configuration());
    return new JarCache(files, new org.apache.hadoop.fs.Path(directory.toUri()), now);
  }

  private static Content text(String text) {
    Content.Bytes bytes = out -> out.write(text.getBytes(UTF_8));
    return new Content(".jar", bytes, bytes);
  }
}
