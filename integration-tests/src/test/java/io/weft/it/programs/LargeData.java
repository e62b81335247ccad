package io.weft.it.programs;

import io.weft.Broadcast;
import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.WeftException;
import io.weft.event.Event;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/**
 * Runs operators over more data than its containers hold, and checks each result.
 *
 * <pre>LargeData MEGABYTES DIRECTORY CASE...</pre>
 */
public final class LargeData {
  private static final int LINE_BYTES = 100;
  private static final int KEY_CHARS = 16;
  private static final int WRITERS = 20;

  private final WeftContext weft;
  private final String directory;
  private final long count;

  private LargeData(WeftContext weft, long megabytes, String directory) {
    this.weft = weft;
    this.directory = directory;
    this.count = megabytes * 1_000_000 / LINE_BYTES;
  }

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      LargeData data = new LargeData(weft, Long.parseLong(arguments[0]), arguments[1]);
      AtomicInteger failed = new AtomicInteger();
      AtomicLong spilled = new AtomicLong();
      weft.addListener(
          event -> {
            if (event instanceof Event.TaskEnded task) {
              failed.addAndGet(task.ending() == Event.Ending.FAILED ? 1 : 0);
              spilled.addAndGet(task.metrics().spilledBytes());
            }
          });
      for (String name : List.of(arguments).subList(2, arguments.length)) {
        long start = System.nanoTime();
        data.run(name);
        System.out.printf(
            "%s: right, %d failed tasks, %d MB spilled, %d s%n",
            name,
            failed.getAndSet(0),
            spilled.getAndSet(0) >> 20,
            Duration.ofNanos(System.nanoTime() - start).toSeconds());
      }
    }
  }

  private void run(String name) {
    switch (name) {
      case "write" -> write();
      case "sort" -> sort();
      case "group" ->
          expect(
              Map.of(2L, count / 2),
              keyed().groupByKey().values().map(LargeData::sizeOf).countByValue());
      case "join" -> join();
      case "distinct" -> expect(count - count / 20, lines().distinct().count());
      case "hot-key" -> hotKey();
      case "block" -> block();
      case "collect" -> collect();
      case "broadcast" -> broadcast();
      default -> throw new IllegalArgumentException("There is no case named " + name);
    }
  }

  /** Each key has two lines, and those of every tenth key are equal. */
  private void write() {
    long each = count / WRITERS;
    weft.parallelize(IntStream.range(0, WRITERS).boxed().toList(), WRITERS)
        .flatMap(part -> LongStream.range(part * each, (part + 1) * each).iterator())
        .map(
            i -> {
              long key = i / 2;
              SplittableRandom random = new SplittableRandom(key % 10 == 0 ? 2 * key : i);
              StringBuilder line =
                  new StringBuilder(HexFormat.of().toHexDigits(key * 0x9E3779B97F4A7C15L));
              while (line.length() < LINE_BYTES) {
                line.append(HexFormat.of().toHexDigits(random.nextLong()));
              }
              return line.substring(0, LINE_BYTES - 1);
            })
        .saveAsTextFile(directory);
  }

  private void sort() {
    Run whole = keyed().sortByKey().keys().map(Run::of).reduce(Run::then);
    expect(Pair.of(count, true), Pair.of(whole.length(), whole.inOrder()));
  }

  private void join() {
    var pairs = keyed();
    var equal = pairs.join(pairs, String::equals).values().countByValue();
    expect(Map.of(true, count + count / 10, false, count - count / 10), equal);
  }

  /** About seven tenths of the lines have one key. */
  private void hotKey() {
    var hot = lines().filter(line -> line.charAt(0) < 'b').keyBy(line -> "hot");
    long size = hot.count();
    expect(
        List.of(2 * size),
        hot.groupByKey().map((key, group) -> sizeOf(group) + sizeOf(group)).collect());
    expect(
        2 * size,
        hot.join(weft.parallelizePairs(List.of(Pair.of("hot", 1), Pair.of("hot", 2)))).count());
    Run sorted =
        hot.groupByKeySorted()
            .flatMap((key, group) -> group.iterator())
            .map(Run::of)
            .reduce(Run::then);
    expect(Pair.of(size, true), Pair.of(sorted.length(), sorted.inOrder()));
  }

  /** About six tenths of the lines are one block of a shuffle, and then of a cache. */
  private void block() {
    var part = lines().filter(line -> line.charAt(0) < 'a');
    var block = part.coalesce(1).repartition(1).cache();
    long hash = part.map(line -> (long) line.hashCode()).reduce(Long::sum);
    expect(hash, block.map(line -> (long) line.hashCode()).reduce(Long::sum));
    expect(hash, block.map(line -> (long) line.hashCode()).reduce(Long::sum));
  }

  private void collect() {
    try {
      expect("a refusal", lines().collect().size() + " lines");
    } catch (WeftException e) {
      expect(ErrorCode.RESULT_TOO_LARGE, e.code());
      System.out.println(e.getMessage());
    }
  }

  private void broadcast() {
    Broadcast<long[]> shared =
        weft.broadcast(new Random(1).longs(count * LINE_BYTES / Long.BYTES).toArray());
    long sum = Arrays.stream(shared.value()).sum();
    var sums =
        weft.parallelize(Collections.nCopies(8, 0), 8)
            .map(i -> Arrays.stream(shared.value()).sum());
    expect(Map.of(sum, 8L), sums.countByValue());
  }

  private Rdd<String> lines() {
    return weft.textFile(directory);
  }

  private PairRdd<String, String> keyed() {
    return lines()
        .mapToPair(line -> Pair.of(line.substring(0, KEY_CHARS), line.substring(KEY_CHARS)));
  }

  private static long sizeOf(Iterable<String> values) {
    return StreamSupport.stream(values.spliterator(), false)
        .filter(value -> !value.isEmpty())
        .count();
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("Expected " + expected + " but got " + actual);
    }
  }

  /** Neighbouring texts. */
  private record Run(String first, String last, long length, boolean inOrder) {
    static Run of(String text) {
      return new Run(text, text, 1, true);
    }

    Run then(Run next) {
      boolean ordered = inOrder && next.inOrder && last.compareTo(next.first) <= 0;
      return new Run(first, next.last, length + next.length, ordered);
    }
  }
}
