package io.weft.shuffle;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Notes which partition each stretch of a growing file belongs to. */
final class IndexBuilder {
  final long[] bytes;
  private final long[] records;
  private final int[] extentCounts;
  private int blocks;
  private int extents;
  private int[] owners = new int[16];

  /** Extents lie end to end in the file: number n runs from boundary n to boundary n + 1. */
  private long[] boundaries = new long[owners.length + 1];

  IndexBuilder(int partitions) {
    bytes = new long[partitions];
    records = new long[partitions];
    extentCounts = new int[partitions];
  }

  void add(int partition, int length, long recordCount) throws IOException {
    if (extents == 0 || owners[extents - 1] != partition) {
      startExtent(partition);
    }
    boundaries[extents] += length;
    bytes[partition] += length;
    records[partition] += recordCount;
  }

  private void startExtent(int partition) throws IOException {
    if (extents == OutputIndex.MAX_EXTENTS) {
      throw new IOException(
          "One task's output changes partition more than " + extents + " times. Use more tasks.");
    }
    if (extents == owners.length) {
      owners = Arrays.copyOf(owners, 2 * extents);
      boundaries = Arrays.copyOf(boundaries, 2 * extents + 1);
    }
    if (extentCounts[partition]++ == 0) {
      blocks++;
    }
    owners[extents++] = partition;
    boundaries[extents] = boundaries[extents - 1];
  }

  OutputIndex build() {
    ByteBuffer table = ByteBuffer.allocate((blocks + extents) * OutputIndex.ROW_BYTES);
    int[] nextSlot = new int[bytes.length];
    int slots = 0;
    for (int partition = 0; partition < bytes.length; partition++) {
      if (extentCounts[partition] > 0) {
        table.putInt(partition).putInt(slots).putLong(records[partition]);
        nextSlot[partition] = slots;
        slots += extentCounts[partition];
      }
    }
    int[] byPartition = new int[extents];
    for (int extent = 0; extent < extents; extent++) {
      byPartition[nextSlot[owners[extent]]++] = extent;
    }
    long total = 0;
    for (int extent : byPartition) {
      total += boundaries[extent + 1] - boundaries[extent];
      table.putLong(boundaries[extent]).putLong(total);
    }
    return new OutputIndex(bytes.length, blocks, table.array());
  }
}
