package io.weft.executor.text;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.executor.task.Task;
import io.weft.io.FileSystems;
import io.weft.protocol.Split.FileRange;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** An open file that is known to be the one that was listed. */
final class InputFile implements Closeable {
  /** Shorter ranges are read by position, since a stream has HDFS send far more than they need. */
  private static final int MIN_STREAMED_BYTES = 1 << 20;

  private final Task task;
  private final FileRange listed;
  private final FSDataInputStream raw;
  private final @Nullable InputStream decompressed;

  InputFile(Task task, FileRange listed, FileSystems fileSystems) throws IOException {
    this.task = task;
    this.listed = listed;
    Path path = FileSystems.decode(listed.path());
    FileSystem files = fileSystems.of(path);
    try {
      this.raw = task.own(files.open(path));
      FileStatus now = files.getFileStatus(path);
      if (now.getLen() != listed.fileLength()
          || now.getModificationTime() != listed.modifiedMillis()) {
        throw changed("was changed");
      }
    } catch (FileNotFoundException e) {
      if (files.exists(path)) {
        throw e; // The local file system reports a lack of permission this way.
      }
      throw changed("was removed");
    }
    Optional<CompressionCodec> codec = fileSystems.codecOf(path);
    if (codec.orElse(null) instanceof BZip2Codec) {
      Bzip2Ends.check(raw, listed.fileLength());
    }
    this.decompressed = codec.isPresent() ? task.own(codec.get().createInputStream(raw)) : null;
  }

  /** Returns the name of a file as its owner would write it. */
  static String nameOf(FileRange range) {
    return FileSystems.decode(range.path()).toString();
  }

  boolean holds(FileRange range) {
    return decompressed == null && range.path().equals(listed.path());
  }

  /** Returns whether offsets count the bytes of the text and not those of the file. */
  boolean isCompressed() {
    return decompressed != null;
  }

  /** Returns the text from the start of {@code range} to the end of the file. */
  LineScanner.Input open(FileRange range) throws IOException {
    if (decompressed != null) {
      return (into, offset, length) -> count(decompressed.read(into, offset, length));
    }
    boolean isStreamed = range.end() - range.start() >= MIN_STREAMED_BYTES;
    if (isStreamed) {
      raw.seek(range.start());
    }
    return new LineScanner.Input() {
      private long position = range.start();

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int wanted = (int) Math.min(length, listed.fileLength() - position);
        if (wanted == 0) {
          return -1;
        }
        int read =
            isStreamed ? raw.read(into, offset, wanted) : raw.read(position, into, offset, wanted);
        if (read < 0) {
          throw changed("was cut short");
        }
        position += read;
        return count(read);
      }
    };
  }

  @Override
  public void close() {
    if (decompressed != null) {
      task.close(decompressed);
    }
    task.close(raw);
  }

  private int count(int read) {
    task.checkAlive();
    task.counters().input += Math.max(read, 0);
    return read;
  }

  private WeftException changed(String how) {
    return new WeftException(
        ErrorCode.INPUT_CHANGED,
        "The input file %s %s after the job had listed it".formatted(nameOf(listed), how));
  }
}
