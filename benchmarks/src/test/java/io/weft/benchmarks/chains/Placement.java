package io.weft.benchmarks.chains;

/** What a keyed operator is told about its partitions. */
enum Placement {
  DEFAULT,
  COUNT,
  HASH,
  RANGE,
  CUSTOM;

  /** Returns where the custom partitioner puts {@code key}. */
  static int customPartition(Object key, int partitions) {
    return Math.floorMod(Values.hash(key), partitions);
  }
}
