package io.weft.it.programs;

import io.weft.Broadcast;
import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.WeftException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Groups keys that two executors make, and prints the size of each group. */
public final class KeysAcrossJvms {
  private static final int PARTITIONS = 8;

  enum Colour {
    RED,
    GREEN
  }

  record Painted(Colour colour, byte[] id) {}

  record Holder(List<String> list, Map<String, Integer> map, Collection<Integer> view) {}

  static final class NoEquals {}

  /** Its hash rests on an enum's, which differs between JVMs. */
  record Unstable(Colour colour) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Unstable that && colour == that.colour;
    }

    @Override
    public int hashCode() {
      return colour.hashCode();
    }
  }

  static final class Restored implements Serializable {
    private transient String state = "new";

    @Serial
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      state = "restored";
    }
  }

  private KeysAcrossJvms() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      Executors.await(weft, 2);
      Rdd<Integer> tasks =
          weft.parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS);
      PairRdd<Object, Long> keyed =
          tasks.flatMapToPair(
              i ->
                  keys(i).stream()
                      .map(key -> Pair.of(key, ProcessHandle.current().pid()))
                      .iterator());
      var groups = keyed.groupByKey(7).mapValues(pids -> new ArrayList<>((Collection<Long>) pids));
      System.out.println("groups " + groups.map((key, pids) -> pids.size()).countByValue());
      System.out.println(
          "processes "
              + groups.map((key, pids) -> Set.copyOf(pids).size()).countByValue().keySet());
      System.out.println(
          "reduced "
              + keyed.mapValues(pid -> 1).reduceByKey(Integer::sum, 5).values().countByValue());
      System.out.println("joined " + keyed.join(keyed.mapValues(pid -> 1), 3).count());
      System.out.println("distinct " + keyed.keys().distinct(5).count());

      System.out.println(
          "values "
              + tasks
                  .map(
                      i ->
                          Pair.of(
                              new Restored(),
                              new Holder(
                                  List.of("a"),
                                  Map.of("b", 1),
                                  Collections.unmodifiableList(List.of(2)))))
                  .repartition(3)
                  .map(pair -> pair.key().state + " " + pair.value())
                  .countByValue());
      Broadcast<long[]> shared = weft.broadcast(new Random(1).longs(100_000).toArray());
      long sum = Arrays.stream(shared.value()).sum();
      System.out.println(
          "broadcast " + tasks.map(i -> Arrays.stream(shared.value()).sum() == sum).countByValue());

      printRefusal(tasks.map(i -> new NoEquals()));
      printRefusal(tasks.map(i -> new Unstable(Colour.RED)));
    }
  }

  /** Twelve keys, no two of them equal. */
  private static List<Object> keys(int task) {
    return Arrays.asList(
        null,
        1,
        1L,
        0.0,
        -0.0,
        Colour.RED,
        Colour.GREEN,
        new Painted(Colour.RED, new byte[] {1}),
        Pair.of("a", new byte[] {1, 2}),
        new int[][] {{1}, {2}},
        Set.of(Colour.RED, Colour.GREEN),
        task % 2 == 0 ? List.of(Colour.RED, "b") : new ArrayList<>(List.of(Colour.RED, "b")));
  }

  private static void printRefusal(Rdd<?> keys) {
    try {
      System.out.println("accepted " + keys.distinct().count());
    } catch (WeftException e) {
      System.out.println(e.code() + " " + e.getMessage().split(" ", 2)[0]);
    }
  }
}
