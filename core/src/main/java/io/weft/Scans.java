package io.weft;

import io.weft.codec.Keys;
import io.weft.plan.Action;
import io.weft.plan.CallSite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Actions that compute only as many partitions as they need. */
final class Scans {
  /** Each round of {@link #take} has scanned this many times as many partitions as the last. */
  private static final int GROWTH = 4;

  private Scans() {}

  static <T extends @Nullable Object> List<T> take(Rdd<T> rdd, int count) {
    List<T> taken = new ArrayList<>();
    int partitions = rdd.getNumPartitions();
    for (int from = 0; from < partitions && taken.size() < count; ) {
      int to = (int) Math.min(Math.max((long) from * GROWTH, 1), partitions);
      int missing = count - taken.size();
      Rdd<T> heads = rdd.mapPartitions(records -> first(missing, records));
      heads.collect(from, to).stream().limit(missing).forEachOrdered(taken::add);
      from = to;
    }
    return taken;
  }

  static <T extends @Nullable Object> Iterator<T> onePartitionAtATime(Rdd<T> rdd) {
    int partitions = rdd.getNumPartitions();
    String site = CallSite.find();
    return new Iterator<>() {
      private Iterator<T> current = Collections.emptyIterator();
      private int next;

      @Override
      public boolean hasNext() {
        for (; !current.hasNext() && next < partitions; next++) {
          current =
              rdd.context()
                  .engine()
                  .iterate(new Action(rdd.node(), List.of(next), Action.Kind.PURE, site));
        }
        return current.hasNext();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return current.next();
      }
    };
  }

  static <K extends @Nullable Object, V extends @Nullable Object> List<V> lookup(
      PairRdd<K, V> pairs, K key) {
    Template<K> wanted = new Template<>(key, pairs.context());
    Rdd<Pair<K, V>> matches =
        pairs.filterEach(
            index -> {
              K copy = wanted.fresh();
              return pair -> Keys.equal(copy, pair.key());
            });
    Rdd<V> values = matches.map(Pair::value);
    int unused = Keys.hash(key); // Refuses a key that nothing could equal.
    return pairs
        .partitioner()
        .map(partitioner -> partitioner.getPartition(key))
        .map(partition -> values.collect(partition, partition + 1))
        .orElseGet(values::collect);
  }

  private static <T extends @Nullable Object> Iterator<T> first(int count, Iterator<T> records) {
    return new Iterator<>() {
      private int given;

      @Override
      public boolean hasNext() {
        return given < count && records.hasNext();
      }

      @Override
      public T next() {
        given++;
        return records.next();
      }
    };
  }
}
