package io.weft.yarn;

import java.util.List;

/**
 * Divides a container's memory among the parts of a JVM. The sum stays under YARN's limit for
 * physical memory, and all that the JVM reserves under 2.1 times that, the limit for virtual
 * memory.
 */
record MemoryLayout(long containerMegabytes) {
  /** Loaded classes, compiled code, thread stacks, the compilers' arenas and the JVM itself. */
  private static final long FIXED_MEGABYTES = 240;

  /** What the collector's tables leave of the memory that they share with the heap. */
  private static final double HEAP_SHARE = 0.95;

  private static final long YOUNG_MEGABYTES_PER_CORE = 128;

  long directMegabytes() {
    return Math.min(1024, Math.max(64, containerMegabytes / 16));
  }

  long heapMegabytes() {
    return (long) ((containerMegabytes - FIXED_MEGABYTES - directMegabytes()) * HEAP_SHARE);
  }

  /**
   * Sizes the parallel collector's generations. The old one starts at its full size, since it would
   * grow only by full collections. The young one starts small, since the first touch of each page
   * costs a fault, and grows if collecting takes over a tenth of the time.
   */
  List<String> generations(int cores) {
    long young = Math.min(heapMegabytes() / 3, YOUNG_MEGABYTES_PER_CORE * Math.max(2, cores));
    return List.of(
        "-Xms" + (heapMegabytes() * 2 / 3 + young) + "m",
        "-XX:NewSize=" + young + "m",
        "-XX:GCTimeRatio=9");
  }

  List<String> options() {
    // By default the JVM reserves 1 GB for class pointers and 240 MB for code, whatever it uses.
    long classes = Math.min(1024, Math.max(96, containerMegabytes / 8));
    return List.of(
        "-Xmx" + heapMegabytes() + "m",
        "-XX:MaxDirectMemorySize=" + directMegabytes() + "m",
        "-XX:MaxMetaspaceSize=" + classes + "m",
        "-XX:CompressedClassSpaceSize=" + classes / 4 + "m",
        "-XX:ReservedCodeCacheSize=" + Math.min(240, classes / 2) + "m",
        // Growing to this size would otherwise take several full collections.
        "-XX:MetaspaceSize=" + classes + "m");
  }
}
