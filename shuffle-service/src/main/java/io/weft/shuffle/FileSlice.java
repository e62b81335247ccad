package io.weft.shuffle;

import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** A slice of a file on this node, which is opened only if something is read. */
final class FileSlice implements Slice, OutputIndex.Visitor {
  /** Small, as what is read ahead is copied twice. Larger reads pass it by. */
  private static final int READ_AHEAD_BYTES = 8 * 1024;

  private final OutputFile output;
  private final long start;
  private final long end;
  private final byte[] ahead;
  private int aheadFrom;
  private int aheadTo;
  private long position;
  private @Nullable FileChannel file;
  private byte[] target;
  private int targetOffset;

  FileSlice(OutputFile output, int fromPartition, int toPartition) throws IOException {
    this.output = output;
    start = output.index.position(fromPartition);
    end = output.index.position(toPartition);
    position = start;
    ahead = new byte[(int) Math.min(READ_AHEAD_BYTES, end - start)];
    target = ahead;
  }

  @Override
  public long length() {
    return end - start;
  }

  @Override
  public void read(byte[] into, int offset, int length) throws IOException {
    int ready = Math.min(length, aheadTo - aheadFrom);
    System.arraycopy(ahead, aheadFrom, into, offset, ready);
    aheadFrom += ready;
    int missing = length - ready;
    if (missing >= READ_AHEAD_BYTES) {
      transfer(into, offset + ready, missing);
    } else if (missing > 0) {
      aheadTo = (int) Math.min(ahead.length, end - position);
      transfer(ahead, 0, aheadTo);
      System.arraycopy(ahead, 0, into, offset + ready, missing);
      aheadFrom = missing;
    }
  }

  private void transfer(byte[] into, int offset, int length) throws IOException {
    target = into;
    targetOffset = offset;
    output.index.walk(position, length, this);
    position += length;
  }

  @Override
  public void header(byte[] bytes, int offset, int length) {
    System.arraycopy(bytes, offset, target, targetOffset, length);
    targetOffset += length;
  }

  @Override
  public void extent(long fileOffset, int length) throws IOException {
    if (file == null) {
      file = output.open();
    }
    OutputFile.read(file, fileOffset, target, targetOffset, length);
    targetOffset += length;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
