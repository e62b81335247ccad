package io.weft;

/**
 * Where a persisted dataset is kept. Records are always kept encoded, and always on their node's
 * disk, so an evicted partition is read from there and not computed again. The levels that name
 * memory are therefore alike: each keeps a partition in the executor's memory too, while there is
 * room. Each constant has a method of the same name, as in Spark.
 */
public enum StorageLevel {
  /** Not persisted. */
  NONE,
  /** On disk alone, which leaves the memory to other datasets. */
  DISK_ONLY,
  /** In memory and on disk. */
  MEMORY_ONLY,
  /** In memory and on disk. */
  MEMORY_ONLY_SER,
  /** In memory and on disk. */
  MEMORY_AND_DISK,
  /** In memory and on disk. */
  MEMORY_AND_DISK_SER;

  /** Returns {@link #NONE}. */
  public static StorageLevel NONE() {
    return NONE;
  }

  /** Returns {@link #DISK_ONLY}. */
  public static StorageLevel DISK_ONLY() {
    return DISK_ONLY;
  }

  /** Returns {@link #MEMORY_ONLY}. */
  public static StorageLevel MEMORY_ONLY() {
    return MEMORY_ONLY;
  }

  /** Returns {@link #MEMORY_ONLY_SER}. */
  public static StorageLevel MEMORY_ONLY_SER() {
    return MEMORY_ONLY_SER;
  }

  /** Returns {@link #MEMORY_AND_DISK}. */
  public static StorageLevel MEMORY_AND_DISK() {
    return MEMORY_AND_DISK;
  }

  /** Returns {@link #MEMORY_AND_DISK_SER}. */
  public static StorageLevel MEMORY_AND_DISK_SER() {
    return MEMORY_AND_DISK_SER;
  }

  /** Returns whether partitions are kept in memory while there is room. */
  public boolean useMemory() {
    return this != NONE && this != DISK_ONLY;
  }
}
