package io.weft;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Assigns keys to partitions. It must give equal keys the same partition in every JVM. Define
 * {@code equals} on a subclass, so that datasets that it has partitioned are not shuffled again.
 */
public abstract class Partitioner implements Serializable {
  /** Returns the number of partitions. */
  public abstract int numPartitions();

  /** Returns the partition of {@code key}, from 0 up to but excluding {@link #numPartitions}. */
  public abstract int getPartition(@Nullable Object key);

  static int checkCount(int partitions) {
    if (partitions < 1) {
      throw new IllegalArgumentException(
          "The number of partitions must be positive: " + partitions);
    }
    return partitions;
  }
}
