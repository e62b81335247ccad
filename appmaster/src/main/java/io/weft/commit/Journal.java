package io.weft.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem.HdfsDataOutputStreamBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Records each step of an application's writes before it is taken, so that another process can tell
 * how far they got. The file is a line with the format's version, and then one line for each entry:
 * its name and its paths as URIs, separated by tabs.
 */
public final class Journal implements AutoCloseable {
  private static final String FILE_NAME = "commits";
  private static final String VERSION_LINE = "weft-journal\t1";

  enum Entry {
    /** A staging directory is about to be made. */
    STAGING,
    /**
     * A staging directory holds the whole output, which is about to be moved to its destination.
     */
    INTENT,
    /** The output of a staging directory is at its destination. */
    COMMITTED
  }

  private final FileSystems fileSystems;
  private final Optional<Path> directory;
  private @Nullable FSDataOutputStream out;

  /** Creates a journal in {@code directory}, or one that records nothing where there is none. */
  public Journal(FileSystems fileSystems, Optional<Path> directory) {
    this.fileSystems = fileSystems;
    this.directory = directory;
  }

  /** Deletes the staging directories that a stopped application has left. */
  public static void sweep(Configuration hadoop, Path directory) throws IOException {
    FileSystems fileSystems = new FileSystems(hadoop);
    String text;
    try (InputStream in = fileSystems.of(directory).open(new Path(directory, FILE_NAME))) {
      text = new String(in.readAllBytes(), UTF_8);
    } catch (FileNotFoundException nothingWasWritten) {
      return;
    }
    // A line that was cut short could name a directory above the one that was meant.
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      String[] fields = line.split("\t", -1);
      if (fields[0].equals(Entry.STAGING.name())) {
        Path staging = FileSystems.decode(fields[1]);
        StagedDirectory.delete(fileSystems.of(staging), staging);
      }
    }
  }

  synchronized void record(Entry entry, Path... paths) throws IOException {
    if (directory.isEmpty()) {
      return;
    }
    if (out == null) {
      Path file = new Path(directory.get(), FILE_NAME);
      FSDataOutputStreamBuilder<?, ?> builder = fileSystems.of(file).createFile(file).recursive();
      if (builder instanceof HdfsDataOutputStreamBuilder hdfs) {
        hdfs.replicate(); // An erasure-coded file ignores hflush.
      }
      out = builder.build();
      out.write((VERSION_LINE + "\n").getBytes(UTF_8));
    }
    StringJoiner line = new StringJoiner("\t", "", "\n").add(entry.name());
    Arrays.stream(paths).map(FileSystems::encode).forEach(line::add);
    out.write(line.toString().getBytes(UTF_8));
    out.hflush();
  }

  @Override
  public synchronized void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
