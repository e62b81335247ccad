package io.weft.it.programs;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.WeftContext;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Shuffles in each of so many rounds, with no call that cleans up, and prints for each tenth of
 * them the time of a round and the most memory and disk that was in use.
 */
public final class LongLoop {
  private static final int KEYS = 20_000;
  private static final int ROUNDS_BETWEEN_LOOKS = 10;

  private LongLoop() {}

  public static void main(String[] arguments) throws IOException {
    int rounds = Integer.parseInt(arguments[0]);
    try (WeftContext weft = WeftContext.create()) {
      PairRdd<Integer, Integer> state =
          weft.parallelize(IntStream.range(0, KEYS).boxed().toList())
              .mapToPair(key -> Pair.of(key, 0));
      System.out.println("rounds\tms each\theap MB\tlocal KB\tHDFS KB");
      for (int done = 0; done < rounds; done += rounds / 10) {
        long nanos = 0;
        long[] peaks = new long[3];
        for (int round = 1; round <= rounds / 10; round++) {
          long start = System.nanoTime();
          state =
              state
                  .mapToPair((key, value) -> Pair.of((key + 1) % KEYS, value + 1))
                  .reduceByKey(Integer::sum);
          state.count();
          nanos += System.nanoTime() - start;
          if (round % ROUNDS_BETWEEN_LOOKS == 0) {
            long[] now = {
              liveHeapBytes() >> 20, localBytes(weft) >> 10, checkpointBytes(weft) >> 10
            };
            Arrays.setAll(peaks, i -> Math.max(peaks[i], now[i]));
          }
        }
        System.out.printf(
            "%d\t%d\t%d\t%d\t%d%n",
            done + rounds / 10, nanos / 100_000 / rounds, peaks[0], peaks[1], peaks[2]);
      }
      System.out.println("values " + state.values().countByValue());
    }
  }

  /** As of the last collection. Asking for one would do the engine's cleaning for it. */
  private static long liveHeapBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }

  private static long localBytes(WeftContext weft) {
    return Executors.files(weft).stream().mapToLong(File::length).sum();
  }

  private static long checkpointBytes(WeftContext weft) throws IOException {
    Path directory = new Path(weft.getCheckpointDir().orElseThrow());
    FileSystem files = directory.getFileSystem(new Configuration());
    return files.exists(directory) ? files.getContentSummary(directory).getLength() : 0;
  }
}
