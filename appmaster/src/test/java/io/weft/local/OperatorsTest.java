package io.weft.local;

import static io.weft.local.Local.listOf;
import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.weft.DoubleRdd;
import io.weft.HashPartitioner;
import io.weft.LongAccumulator;
import io.weft.Pair;
import io.weft.Rdd;
import io.weft.StatCounter;
import io.weft.WeftContext;
import io.weft.event.Event;
import io.weft.function.SerializableComparator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the random chains of operators leave out: layouts, orders, edges and refusals. */
class OperatorsTest {
  @AutoClose private final WeftContext weft = Local.roomy();

  private record Visit(String user, int time) {}

  @Test
  void partitionersCarryThroughSoThatLaterOperatorsNeedNoShuffle() {
    var byFour = new HashPartitioner(4);
    var left =
        weft.parallelize(upTo(100), 3).mapToPair(i -> Pair.of(i % 10, i)).partitionBy(byFour);
    var right =
        left.filter((key, value) -> key < 5).mapValues(value -> 1).reduceByKey(Integer::sum);
    var result =
        left.union(left.union(left).distinct())
            .flatMapValues(value -> List.of(value).iterator())
            .join(right, (value, count) -> count)
            .foldByKey(0, Integer::sum);
    var stages = Local.watch(weft, Event.StageStarted.class);

    assertThat(result.collectAsMap()).isEqualTo(Map.of(0, 200, 1, 200, 2, 200, 3, 200, 4, 200));
    assertThat(result.partitioner()).contains(byFour);
    assertThat(stages).hasSize(2);
    assertThat(left.map((key, value) -> key).partitioner()).isEmpty();
  }

  @Test
  void lookupComputesOnlyThePartitionOfItsKey() {
    var pairs =
        weft.parallelize(upTo(40), 2)
            .keyBy(i -> new int[] {i % 8})
            .partitionBy(new HashPartitioner(8));
    assertThat(pairs.count()).isEqualTo(40);
    var tasks = Local.watch(weft, Event.TaskEnded.class);

    assertThat(pairs.lookup(new int[] {3})).containsExactly(3, 11, 19, 27, 35);
    assertThat(tasks).hasSize(1);
  }

  @Test
  void takeComputesFewPartitionsAndFewRecords() {
    LongAccumulator seen = weft.longAccumulator();
    var numbers =
        weft.parallelize(upTo(1_000), 100)
            .filter(
                i -> {
                  seen.add(1);
                  return i >= 15;
                });

    assertThat(numbers.take(3)).containsExactly(15, 16, 17);
    assertThat(seen.value()).isEqualTo(10 + 8 + 3 + 3);
    assertThat(numbers.take(2_000)).isEqualTo(upTo(1_000).subList(15, 1_000));
  }

  @Test
  void coalesceJoinsNeighboursAndRepartitionDealsEvenly() {
    var numbers = weft.parallelize(upTo(10), 5);

    assertThat(numbers.coalesce(2).glom().collect())
        .containsExactly(upTo(4), upTo(10).subList(4, 10));
    assertThat(numbers.coalesce(9).getNumPartitions()).isEqualTo(5);
    assertThat(numbers.repartition(10).glom().map(List::size).collect())
        .hasSize(10)
        .containsOnly(1);
  }

  @Test
  void emptyDatasetsHaveEmptyResultsOrRefuseByName() {
    Rdd<Integer> none = weft.emptyRDD();

    assertThat(none.isEmpty()).isTrue();
    assertThat(none.count()).isZero();
    assertThat(none.sortBy(i -> i).distinct().zipWithIndex().collect()).isEmpty();
    assertThat(none.union(weft.parallelize(upTo(3))).union(none).collect()).isEqualTo(upTo(3));
    assertThat(none.cartesian(weft.parallelize(upTo(3))).collect()).isEmpty();
    assertThat(none.fold(0, Integer::sum)).isZero();
    assertThat(none.takeSample(true, 3)).isEmpty();
    assertThat(none.countApproxDistinct(0.05)).isZero();
    assertThatThrownBy(none::first).hasMessageContaining("empty dataset");
    assertThatThrownBy(() -> none.max(Integer::compare)).hasMessageContaining("empty dataset");
    assertThatThrownBy(() -> none.reduce(Integer::sum)).hasMessageContaining("empty dataset");
  }

  @Test
  void mergesKeepTheOrderOfRecordsAtAnyDepth() {
    var digits = weft.parallelize(upTo(300), 60).map(i -> i + " ");
    String expected = String.join("", digits.collect());

    assertThat(digits.reduce(String::concat)).isEqualTo(expected);
    assertThat(digits.treeReduce(String::concat, 4)).isEqualTo(expected);
    assertThat(
            digits.treeAggregate(
                new StringBuilder(), (text, more) -> text.append(more), (a, b) -> a.append(b)))
        .hasToString(expected);
  }

  @Test
  void comparatorsAreBuiltLikeTheJdks() {
    var visits =
        weft.parallelize(List.of(new Visit("b", 1), new Visit("a", 1), new Visit("a", 2)), 2);
    var order = SerializableComparator.comparing(Visit::user).thenComparing(Visit::time);

    assertThat(visits.takeOrdered(2, order)).containsExactly(new Visit("a", 1), new Visit("a", 2));
    assertThat(visits.min(order.reversed())).isEqualTo(new Visit("b", 1));
    assertThat(
            weft.parallelize(Arrays.asList(1, null, 2))
                .top(3, SerializableComparator.nullsLast(Integer::compare)))
        .containsExactly(null, 2, 1);
    assertThatThrownBy(() -> visits.max(Comparator.comparing(Visit::user)))
        .hasMessageContaining("max at OperatorsTest.java");
  }

  @Test
  void oneMethodReferenceServesSeveralTypes() {
    var numbers =
        weft.parallelize(Arrays.asList(1, null), 1).filter(Objects::nonNull).map(Object::toString);
    var words =
        weft.parallelize(Arrays.asList("a", null), 1)
            .filter(Objects::nonNull)
            .map(Object::toString);
    Set<Object> known = new HashSet<>(List.of(2, "1"));

    assertThat(numbers.union(words).collect()).containsExactly("1", "a");
    assertThat(numbers.filter(known::contains).count()).isEqualTo(1);
    assertThat(weft.parallelize(upTo(3)).filter(known::contains).collect()).containsExactly(2);
  }

  @Test
  void theJobThatSamplesRangesIsNamedAfterTheSort() {
    var jobs = Local.watch(weft, Event.JobStarted.class);
    weft.parallelize(upTo(9), 2).sortBy(i -> i).count();

    assertThat(jobs)
        .map(job -> job.name().split(":", 2)[0])
        .containsExactly("sample for sortBy at OperatorsTest.java", "count at OperatorsTest.java");
  }

  @Test
  void groupsAreKeysLikeLists() {
    var groups =
        weft.parallelize(upTo(6), 2).mapToPair(i -> Pair.of(i / 2, i % 2)).groupByKey().values();

    assertThat(groups.distinct().map(Local::listOf).collect()).containsExactly(List.of(0, 1));
  }

  @Test
  void zipRefusesPartitionsOfDifferentSizes() {
    var numbers = weft.parallelize(upTo(4), 2);

    assertThat(numbers.zip(numbers.map(i -> -i)).values().collect()).containsExactly(0, -1, -2, -3);
    assertThatThrownBy(() -> numbers.zip(numbers.filter(i -> i != 3)).count())
        .hasMessageContainingAll("as many records", "zip at OperatorsTest.java");
    assertThatThrownBy(() -> numbers.zip(numbers.coalesce(1)))
        .hasMessageContaining("2 and 1 partitions");
  }

  @Test
  void pipeFeedsACommandWithNoShell() {
    var lines = weft.parallelize(List.of("b", "é $HOME", "a"), 1);

    assertThat(lines.pipe("cat").collect()).containsExactly("b", "é $HOME", "a");
    assertThat(lines.pipe("echo $HOME ; true").collect()).containsExactly("$HOME ; true");
    assertThat(lines.pipe(List.of("printenv", "WORD"), Map.of("WORD", "a b")).collect())
        .containsExactly("a b");
    assertThatThrownBy(
            () -> lines.pipe(List.of("sh", "-c", "echo half; echo broken >&2; exit 3")).count())
        .hasMessageContainingAll("exited with 3", "broken", "pipe at OperatorsTest.java");
    assertThatThrownBy(() -> lines.pipe("no-such-command").count())
        .hasMessageContaining("no-such-command");
  }

  @Test
  void aFunctionOfMapMultiCannotHideALaterFailure() {
    var swallowing =
        weft.parallelize(upTo(3), 1)
            .<Integer>mapMulti(
                (i, out) -> {
                  try {
                    out.accept(i);
                  } catch (RuntimeException e) {
                    out.accept(1);
                  }
                });

    assertThatThrownBy(() -> swallowing.map(i -> 1 / i).collect())
        .hasMessageContainingAll("/ by zero", "map at");
  }

  @Test
  void statisticsSurviveALargeOffset() {
    DoubleRdd numbers = weft.parallelize(List.of(4, 7, 13, 16), 3).mapToDouble(i -> 1e9 + i);
    StatCounter stats = numbers.stats();

    assertThat(stats.mean()).isCloseTo(1e9 + 10, within(1e-6));
    assertThat(stats.variance()).isCloseTo(22.5, within(1e-6));
    assertThat(stats.sampleVariance()).isCloseTo(30, within(1e-6));
    assertThat(List.of(numbers.min(), numbers.max(), numbers.sum()))
        .containsExactly(1e9 + 4, 1e9 + 16, 4e9 + 40);
  }

  @Test
  void histogramsCloseOnlyTheirLastBucket() {
    DoubleRdd numbers = weft.parallelizeDoubles(List.of(-0.0, 1.0, 2.0, 3.0, 4.0), 2);
    var even = numbers.histogram(2);
    DoubleRdd wild = numbers.union(weft.parallelizeDoubles(List.of(Double.NaN, 9.0)));

    assertThat(even.key()).containsExactly(0, 2, 4);
    assertThat(even.value()).containsExactly(2, 3);
    assertThat(wild.histogram(new double[] {-1, 0, 3})).containsExactly(0, 4);
    assertThatThrownBy(() -> wild.histogram(2)).hasMessageContaining("NaN");
  }

  @Test
  void distinctCountsAreCloseEvenWhereHashCodesCollide() {
    record Point(int x, int y) {
      @Override
      public boolean equals(Object other) {
        return other instanceof Point that && x == that.x && y == that.y;
      }

      @Override
      public int hashCode() {
        return 31 * x + y;
      }
    }
    var numbers = weft.parallelize(upTo(80_000), 3).map(i -> i / 2);

    assertThat(numbers.map(i -> "k" + i).countApproxDistinct(0.01))
        .isCloseTo(40_000, within(1_200L));
    assertThat(numbers.map(i -> new Point(i / 200, i % 200)).countApproxDistinct(0.01))
        .isEqualTo(40_000);
    assertThat(numbers.keyBy(i -> i < 3).countApproxDistinctByKey(0.01).lookup(true))
        .containsExactly(3L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sortedGroupsHoldEachUsersVisitsInTimeOrder(boolean cramped) {
    Random random = new Random(1);
    List<Pair<Integer, Visit>> visits =
        upTo(9_000).stream()
            .map(
                i ->
                    Pair.of(
                        i % 2 == 0 ? 0 : random.nextInt(300),
                        new Visit("v" + i, random.nextInt(50))))
            .toList();
    Map<Integer, List<Visit>> expected = new HashMap<>();
    visits.forEach(
        pair -> expected.computeIfAbsent(pair.key(), key -> new ArrayList<>()).add(pair.value()));
    expected.values().forEach(list -> list.sort(Comparator.comparing(Visit::time)));

    try (WeftContext context = cramped ? Local.cramped() : Local.roomy()) {
      var sorted =
          context
              .parallelizePairs(visits, 3)
              .groupByKeySorted(SerializableComparator.comparing(Visit::time));

      assertThat(
              sorted
                  .mapValues(group -> listOf(group).isEmpty() ? null : listOf(group))
                  .collectAsMap())
          .isEqualTo(expected);
    }
  }

  @Test
  void explainListsTheStagesWithTheProgramsLines() {
    var words = weft.parallelize(List.of("a"), 2).cache();
    var counts = words.keyBy(word -> word).mapValues(word -> 1).reduceByKey(Integer::sum, 1);

    assertThat(counts.toExplainString().replaceAll("OperatorsTest.java:\\d+", "LINE"))
        .isEqualTo(
            """
            Stage 1: 2 tasks
              parallelize at LINE
              cache
            Stage 2: 2 tasks
              read the cache of stage 1
              keyBy at LINE
              mapValues at LINE
              shuffle by HashPartitioner(1) for reduceByKey at LINE, combining first
            Stage 3: 1 task
              read the shuffle of stage 2
              reduceByKey at LINE""");
  }
}
