package io.weft.parcel;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.frame.CorruptFrameException;
import io.weft.frame.FrameSource;
import io.weft.frame.Page;
import io.weft.frame.RecordReader;
import io.weft.io.FileSystems;
import io.weft.io.Io;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The frames of a parcel's file, which must hold just as many records as were written. */
final class FileFrames implements FrameSource, Closeable {
  private final Path path;
  private final FileSystems fileSystems;
  private @Nullable DataInputStream in;
  private long remaining;
  private long missingRecords;

  FileFrames(Parcel.InFile parcel, FileSystems fileSystems) {
    this.path = FileSystems.decode(parcel.path());
    this.fileSystems = fileSystems;
    this.remaining = parcel.frameBytes();
    this.missingRecords = parcel.records();
  }

  @Nullable Page nextPage(RecordReader reader) {
    try {
      Page page = reader.next(this);
      if (page != null) {
        missingRecords -= page.count();
      } else if (missingRecords == 0) {
        Io.run(this::close);
      } else {
        throw new CorruptFrameException("the file does not hold as many records as were written");
      }
      return page;
    } catch (CorruptFrameException e) {
      throw new WeftException(e.code(), e.getMessage() + ", in " + path, e);
    }
  }

  @Override
  public long remaining() {
    return remaining;
  }

  @Override
  public void readFully(byte[] into, int length) {
    try {
      (in != null ? in : open()).readFully(into, 0, length);
      remaining -= length;
    } catch (EOFException e) {
      throw new CorruptFrameException("the file is cut short");
    } catch (IOException e) {
      throw new WeftException(ErrorCode.IO_FAILED, "Cannot read %s: %s".formatted(path, e), e);
    }
  }

  @Override
  public void close() throws IOException {
    if (in != null) {
      in.close();
      in = null;
    }
  }

  private DataInputStream open() throws IOException {
    DataInputStream opened = fileSystems.of(path).open(path);
    in = opened;
    if (opened.readInt() != Parcel.InFile.MAGIC || opened.readInt() != Parcel.InFile.VERSION) {
      throw new CorruptFrameException("the file is not of version " + Parcel.InFile.VERSION);
    }
    return opened;
  }
}
