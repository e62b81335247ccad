package io.weft.local;

import static io.weft.local.Local.listOf;
import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedOperatorsTest {
  private static final int RECORDS = 20_000;

  private WeftContext weft;
  private List<Event.TaskEnded> tasks;

  private void start(boolean cramped) {
    weft = cramped ? Local.cramped() : Local.roomy();
    tasks = Local.watch(weft, Event.TaskEnded.class);
  }

  @AfterEach
  void stop() {
    weft.close();
  }

  /** A third of the pairs have the key "hot", and the others have keys of any length. */
  private static List<Pair<String, Integer>> pairs(int count, int keys, long seed) {
    Random random = new Random(seed);
    List<Pair<String, Integer>> pairs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int key = random.nextInt(keys);
      pairs.add(Pair.of(i % 3 == 0 ? "hot" : "k".repeat(key % 23) + key, i));
    }
    return pairs;
  }

  private static Map<String, List<Integer>> grouped(List<Pair<String, Integer>> pairs) {
    return pairs.stream()
        .collect(
            Collectors.groupingBy(Pair::key, Collectors.mapping(Pair::value, Collectors.toList())));
  }

  private static <K, V> Map<K, V> asMap(List<Pair<K, V>> pairs) {
    return pairs.stream().collect(Collectors.toMap(Pair::key, Pair::value));
  }

  private void assertSpilled(boolean expected) {
    assertThat(Local.spilledBytes(tasks) > 0).as("spilled").isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void reduceByKeySumsEachKey(boolean cramped) {
    start(cramped);
    var pairs = pairs(RECORDS, 5_000, 1);
    assertThat(asMap(weft.parallelizePairs(pairs, 3).reduceByKey(Integer::sum).collect()))
        .isEqualTo(pairs.stream().collect(Collectors.toMap(Pair::key, Pair::value, Integer::sum)));
    assertSpilled(cramped);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void combineByKeyMergesValuesInTheirOrder(boolean cramped) {
    start(cramped);
    var pairs = pairs(RECORDS, 5_000, 2);
    PairRdd<String, List<Integer>> lists =
        weft.parallelizePairs(pairs, 3)
            .combineByKey(
                value -> new ArrayList<>(List.of(value)),
                (list, value) -> {
                  list.add(value);
                  return list;
                },
                (list, more) -> {
                  list.addAll(more);
                  return list;
                });
    assertThat(asMap(lists.collect())).isEqualTo(grouped(pairs));
    assertSpilled(cramped);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void groupsKeepTheOrderOfTheirValuesAndCanBeWalkedTwice(boolean cramped) {
    start(cramped);
    var pairs = pairs(RECORDS, 5_000, 3);
    var groups = weft.parallelizePairs(pairs, 3).groupByKey();
    var walkedTwice = groups.mapValues(values -> listOf(values).isEmpty() ? null : listOf(values));
    assertThat(asMap(walkedTwice.collect())).isEqualTo(grouped(pairs));
    assertThat(asMap(groups.cache().mapValues(Local::listOf).collect())).isEqualTo(grouped(pairs));
    assertSpilled(cramped);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void joinPairsEachMatchOnce(boolean cramped) {
    start(cramped);
    var left = pairs(RECORDS, 5_000, 4);
    var right = new ArrayList<>(pairs(RECORDS / 2, 8_000, 5));
    right.removeIf(pair -> pair.key().equals("hot") && pair.value() > 6);
    Map<Pair<String, Pair<Integer, Integer>>, Long> expected = new HashMap<>();
    var byKey = grouped(right);
    for (var pair : left) {
      for (int other : byKey.getOrDefault(pair.key(), List.of())) {
        expected.put(Pair.of(pair.key(), Pair.of(pair.value(), other)), 1L);
      }
    }
    var lefts = weft.parallelizePairs(left, 3);
    var rights = weft.parallelizePairs(right, 2);
    for (var joined : List.of(lefts.join(rights), rights.join(lefts).mapValues(Pair::swap))) {
      assertThat(
              joined.collect().stream()
                  .collect(Collectors.groupingBy(each -> each, Collectors.counting())))
          .isEqualTo(expected);
    }
    assertSpilled(cramped);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sortByKeyIsStableInBothDirections(boolean cramped) {
    start(cramped);
    var pairs = pairs(RECORDS, 5_000, 6);
    var rdd = weft.parallelizePairs(pairs, 3);
    Comparator<Pair<String, Integer>> byKey = Comparator.comparing(Pair::key);
    assertThat(rdd.sortByKey().collect()).isEqualTo(pairs.stream().sorted(byKey).toList());
    assertThat(rdd.sortByKey(false).collect())
        .isEqualTo(pairs.stream().sorted(byKey.reversed()).toList());
    assertThat(rdd.sortByKey((a, b) -> a.length() - b.length()).collect())
        .isEqualTo(
            pairs.stream().sorted(Comparator.comparing(pair -> pair.key().length())).toList());
    assertSpilled(cramped);
  }

  @Test
  void sortedPartitionsAreOfSimilarSize() {
    start(false);
    var sorted =
        weft.parallelize(upTo(RECORDS), 2).mapToPair(i -> Pair.of(i * i, i)).sortByKey(true, 5);
    assertThat(
            sorted.mapPartitions(each -> List.of(listOf(() -> each).size()).iterator()).collect())
        .hasSize(5)
        .allSatisfy(size -> assertThat(size).isBetween(3_200, 4_800));
  }

  @Test
  void mergingOnTheMapSideStopsWhereItDoesNotShrinkTheData() {
    start(false);
    int keys = 150_000;
    var counts =
        weft.parallelize(List.of(0), 1)
            .flatMap(unused -> IntStream.range(0, 2 * keys).iterator())
            .mapToPair(i -> Pair.of(i % keys, "x"))
            .combineByKey(value -> 1, (count, value) -> count + 100, Integer::sum);
    // A value merged on the map side counts 100, and one that went out by itself counts 1.
    assertThat(counts.values().distinct().collect()).containsExactly(2);
    assertThat(counts.count()).isEqualTo(keys);
  }

  @Test
  void aFewRecordsFindTheirWayThroughThousandsOfPartitions() {
    start(false);
    assertThat(weft.parallelize(upTo(10), 3).distinct(2_001).collect()).isEqualTo(upTo(10));
  }
}
