package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.weft.Pair;
import io.weft.Rdd;
import io.weft.WeftContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplingTest {
  /** A partition of {@link #shuffled} fits in all of this memory, and spills in half of it. */
  @AutoClose
  private final WeftContext weft =
      WeftContext.local(Map.of("weft.local.threads", "2", "weft.task.memory", "1m"));

  /** Its order depends on when it spills, and so on what else its stage holds. */
  private Rdd<Integer> shuffled() {
    return weft.parallelize(upTo(20_000), 3)
        .mapToPair(i -> Pair.of(i, 1))
        .reduceByKey(Integer::sum, 2)
        .keys();
  }

  @Test
  void indexesAreTheSameInEveryStageThatReadsThem() {
    for (var indexed : List.of(shuffled().zipWithIndex(), shuffled().zipWithUniqueId())) {
      var inALargerStage = indexed.reduceByKey(Long::sum);

      assertThat(indexed.collectAsMap().equals(inALargerStage.collectAsMap())).isTrue();
      assertThat(indexed.join(inALargerStage, Long::equals).values().countByValue())
          .isEqualTo(Map.of(true, 20_000L));
      assertThat(indexed.values().distinct().count()).isEqualTo(20_000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"live", "cached", "cached before", "checkpointed before"})
  void zipPairsEachRecordWithWhatWasMadeOfIt(String how) {
    Rdd<Integer> records = shuffled();
    Rdd<Integer> negated = records.map(i -> -i);
    if (how.startsWith("cached")) {
      negated.cache();
    } else if (how.startsWith("checkpointed")) {
      negated.checkpoint();
    }
    if (how.endsWith("before")) {
      negated.count();
    }

    assertThat(records.zip(negated).map((a, b) -> a + b).filter(sum -> sum == 0).count())
        .isEqualTo(20_000);
  }

  @Test
  void idsOutlastTheCacheThatTheyWereGivenIn() {
    Rdd<Integer> records = shuffled().cache();
    var ids = records.map(i -> -i).zipWithUniqueId();
    var first = ids.collectAsMap();
    records.unpersist();

    assertThat(ids.collectAsMap()).isEqualTo(first);
  }

  @Test
  void indexesHaveNoGapsEvenAfterARandomFilter() {
    var indexed = shuffled().filter(i -> ThreadLocalRandom.current().nextBoolean()).zipWithIndex();

    assertThat(indexed.values().map(Long::intValue).collect())
        .isEqualTo(upTo((int) indexed.count()));
  }

  @Test
  void splitsAreDisjointAndComplete() {
    Rdd<Integer>[] parts = shuffled().randomSplit(new double[] {1, 0, 3}, 7);
    List<Integer> all = new ArrayList<>(parts[0].collect());
    int first = all.size();
    all.addAll(parts[2].distinct().collect());
    Collections.sort(all);

    assertThat(all).isEqualTo(upTo(20_000));
    assertThat(first).isBetween(4_700, 5_300);
    assertThat(parts[1].isEmpty()).isTrue();
  }

  @Test
  void aSampleIsTheSameWheneverItIsRead() {
    var sample = shuffled().sample(false, 0.1, 3);
    List<Integer> records = sample.collect();

    assertThat(records.size()).isBetween(1_850, 2_150);
    assertThat(new HashSet<>(sample.distinct().collect())).isEqualTo(new HashSet<>(records));
    assertThat(shuffled().sample(true, 2.5, 3).count()).isBetween(49_000L, 51_000L);
    assertThatThrownBy(() -> sample.sample(false, 1.5)).hasMessageContaining("1.5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachKeyHasItsOwnFraction(boolean withReplacement) {
    var pairs = weft.parallelize(upTo(6_000), 3).keyBy(i -> i % 3);
    var fractions = Map.of(0, 0.0, 1, 0.07, 2, 0.5);
    var exact = pairs.sampleByKeyExact(withReplacement, fractions, 1);
    var rough = pairs.sampleByKey(withReplacement, fractions, 1).countByKey();

    assertThat(exact.countByKey()).isEqualTo(Map.of(1, 140L, 2, 1_000L));
    assertThat(exact.values().mapToDouble(i -> i).mean()).isCloseTo(3_000, within(200.0));
    assertThat(exact.distinct().count() < 1_140).isEqualTo(withReplacement);
    assertThat(rough).containsOnlyKeys(1, 2);
    assertThat(rough.get(2)).isBetween(890L, 1_110L);
    assertThatThrownBy(() -> pairs.sampleByKey(withReplacement, Map.of(0, 1.0, 1, 1.0)).count())
        .hasMessageContaining("No fraction is given for the key 2");
  }

  @Test
  void takeSampleDrawsEvenly() {
    var numbers = weft.parallelize(upTo(1_000), 4);
    List<Integer> without = numbers.takeSample(false, 500, 1);
    List<Integer> with = numbers.takeSample(true, 500, 1);

    assertThat(without)
        .hasSize(500)
        .doesNotHaveDuplicates()
        .isEqualTo(numbers.takeSample(false, 500, 1));
    assertThat(without.stream().filter(i -> i < 250).count()).isBetween(100L, 150L);
    assertThat(with).hasSize(500);
    assertThat(new HashSet<>(with).size()).isBetween(370, 418); // 1000 (1 - e^-0.5) is 393.
    assertThat(numbers.takeSample(false, 2_000, 1)).hasSize(1_000);
    assertThat(numbers.takeSample(true, 2_000, 1)).hasSize(2_000);
  }
}
