package io.weft;

import io.weft.codec.Keys;
import org.jspecify.annotations.Nullable;

/**
 * Assigns keys by a hash of their value that is the same in every JVM. For strings and boxed
 * numbers that is their {@code hashCode}; enums count by name, and arrays by content.
 */
public final class HashPartitioner extends Partitioner {
  private final int partitions;

  /** Creates a partitioner with the given number of partitions. */
  public HashPartitioner(int partitions) {
    this.partitions = checkCount(partitions);
  }

  @Override
  public int numPartitions() {
    return partitions;
  }

  @Override
  public int getPartition(@Nullable Object key) {
    int remainder = Keys.hash(key) % partitions;
    return remainder + (remainder >> 31 & partitions); // floorMod, without its branch on the sign.
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HashPartitioner that && partitions == that.partitions;
  }

  @Override
  public int hashCode() {
    return partitions;
  }

  @Override
  public String toString() {
    return "HashPartitioner(" + partitions + ")";
  }
}
