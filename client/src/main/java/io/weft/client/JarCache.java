package io.weft.client;

import io.weft.ErrorCode;
import io.weft.WeftException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A user's jars and archives on the cluster's file system, named by their content.
 *
 * <p>An entry never changes, so NodeManagers keep their copies from one application to the next.
 * Each month has a directory of its own. That costs one upload a month, and in return nothing has
 * to record an entry's use, and no submitter can pick an entry while another one is pruning it.
 */
final class JarCache {
  private static final Pattern MONTH = Pattern.compile("\\d{4}-\\d{2}");

  private final FileSystem fileSystem;
  private final Path root;
  private final YearMonth month;

  JarCache(FileSystem fileSystem, Path root, Instant now) {
    this.fileSystem = fileSystem;
    this.root = root;
    this.month = monthOf(now);
  }

  /** Returns the entry for {@code content}, which takes one call if it is already there. */
  FileStatus put(Content content) throws IOException {
    String key = content.key();
    Path entry = new Path(root, month + "/" + key + content.suffix());
    try {
      return fileSystem.getFileStatus(entry);
    } catch (FileNotFoundException e) {
      upload(content, key, entry);
      return fileSystem.getFileStatus(entry);
    }
  }

  private void upload(Content content, String key, Path entry) throws IOException {
    Path partial = entry.suffix("." + UUID.randomUUID() + ".partial");
    try {
      try (OutputStream out = fileSystem.create(partial)) {
        content.bytes().writeTo(out);
      }
      if (!content.key().equals(key)) {
        throw new WeftException(
            ErrorCode.INPUT_CHANGED, "A jar or archive changed while it was being uploaded.");
      }
      // HDFS refuses if another submitter was faster, and then that one's equal file serves.
      fileSystem.rename(partial, entry);
    } finally {
      fileSystem.delete(partial, false);
    }
  }

  /**
   * Deletes the months before the last one, except those that a running application may read.
   *
   * @param oldestRunning finds when the user's oldest running application was submitted
   */
  void prune(Callable<Instant> oldestRunning) throws Exception {
    for (FileStatus directory : fileSystem.listStatus(root)) {
      String name = directory.getPath().getName();
      if (MONTH.matcher(name).matches()
          && YearMonth.parse(name).isBefore(month.minusMonths(1))
          // An application's jars were chosen a little before it was submitted.
          && YearMonth.parse(name)
              .isBefore(monthOf(oldestRunning.call().minus(Duration.ofDays(1))))) {
        fileSystem.delete(directory.getPath(), true);
      }
    }
  }

  private static YearMonth monthOf(Instant time) {
    return YearMonth.from(time.atOffset(ZoneOffset.UTC));
  }
}
