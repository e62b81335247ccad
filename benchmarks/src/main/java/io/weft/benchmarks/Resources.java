package io.weft.benchmarks;

import io.weft.config.Size;

/**
 * What each engine runs on.
 *
 * @param onYarn false for one local JVM that has the cores and heap of one executor
 * @param heap the heap of a Spark executor
 */
record Resources(boolean onYarn, int executors, int cores, Size heap) {
  /** Spark's default. */
  static final Size DRIVER_HEAP = Size.parse("1g");

  /** Returns the container that Spark asks for around a heap: a tenth more, or 384 MB at least. */
  static String container(Size heap) {
    return (heap.megabytes() + Math.max(384, heap.megabytes() / 10)) + "m";
  }

  static String exactly(Size size) {
    return size.megabytes() + "m";
  }

  @Override
  public String toString() {
    return onYarn
        ? "YARN, %s x %s cores in containers of %s".formatted(executors, cores, container(heap))
        : "Local mode, %s threads and a heap of %s".formatted(cores, exactly(heap));
  }
}
