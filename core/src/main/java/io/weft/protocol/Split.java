package io.weft.protocol;

import java.util.List;

/** The part of an outside source that makes up one partition of one dataset. */
public sealed interface Split {
  /** Returns the id of the dataset in the lineage graph. */
  int dataset();

  /** Returns the partition of that dataset. */
  int partition();

  /** Ranges of files, read one after another. */
  record OfFiles(int dataset, int partition, List<FileRange> ranges) implements Split {}

  /** Records of a collection in the program, as frames. */
  record OfFrames(int dataset, int partition, List<byte[]> frames) implements Split {}

  /** Bytes {@code start} to {@code end} of a file, whose length and time must not change. */
  record FileRange(String path, long start, long end, long fileLength, long modifiedMillis) {
    /** Returns another range of the same file. */
    public FileRange part(long from, long to) {
      return new FileRange(path, from, to, fileLength, modifiedMillis);
    }
  }
}
