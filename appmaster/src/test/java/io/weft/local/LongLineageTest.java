package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.HashPartitioner;
import io.weft.LongAccumulator;
import io.weft.Pair;
import io.weft.PairRdd;
import io.weft.Rdd;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongLineageTest {
  @AutoClose private final WeftContext weft = Local.roomy();

  @Test
  void tenThousandMapsRun() {
    Rdd<Integer> numbers = weft.parallelize(upTo(4), 2);
    for (int i = 0; i < 10_000; i++) {
      numbers = numbers.map(n -> n + 1);
    }

    assertThat(numbers.collect()).containsExactly(10_000, 10_001, 10_002, 10_003);
    assertThat(numbers.first()).isEqualTo(10_000);
    assertThat(numbers.toDebugString().lines()).hasSize(10_001);
  }

  @Test
  void fiveThousandUnionsRun() {
    Rdd<Integer> all = weft.emptyRDD();
    for (int i = 0; i < 5_000; i++) {
      all = all.union(weft.parallelize(List.of(i), 1));
    }

    assertThat(all.collect()).isEqualTo(upTo(5_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lazy", "counted", "cached", "joined in place"})
  void aLoopIsCutWithNoCallAndComputesEachRoundOnce(String style) {
    LongAccumulator steps = weft.longAccumulator();
    PairRdd<Integer, Integer> ones =
        weft.parallelize(upTo(10), 2)
            .mapToPair(i -> Pair.of(i, 1))
            .partitionBy(new HashPartitioner(2));
    PairRdd<Integer, Integer> state = ones;
    var stages = Local.watch(weft, Event.StageStarted.class);
    for (int round = 0; round < 150; round++) {
      state =
          style.equals("joined in place")
              ? state.join(ones, Integer::sum)
              : state
                  .mapToPair((key, value) -> Pair.of((key + 1) % 10, value + 1))
                  .reduceByKey(Integer::sum);
      state =
          state.filter(
              pair -> {
                steps.add(1);
                return true;
              });
      if (style.equals("cached")) {
        state.cache();
      }
      if (style.equals("cached") || style.equals("counted")) {
        state.count();
      }
    }

    assertThat(state.values().collect()).hasSize(10).containsOnly(151);
    assertThat(steps.value()).isEqualTo(1_500);
    assertThat(
            state
                .toExplainString()
                .lines()
                .filter(line -> line.matches(".*(reduceByKey|join) at [^,]*"))
                .count())
        .isLessThan(50);
    assertThat(stages)
        .filteredOn(stage -> stage.name().startsWith("checkpoint"))
        .hasSizeBetween(3, 8);
    assertThat(stages)
        .filteredOn(stage -> stage.name().startsWith("reduceByKey"))
        .hasSizeLessThanOrEqualTo(150);
  }
}
