package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.Accumulator;
import io.weft.DoubleAccumulator;
import io.weft.LongAccumulator;
import io.weft.Rdd;
import io.weft.TaskContext;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AccumulatorsTest {
  @AutoClose private final WeftContext weft = Local.roomy();
  private final LongAccumulator seen = weft.longAccumulator("seen");

  private static Rdd<Integer> counted(Rdd<Integer> numbers, LongAccumulator seen) {
    return numbers.map(
        i -> {
          seen.add(1);
          return i;
        });
  }

  @Test
  void aTransformationAddsOnceHoweverOftenItIsComputed() {
    var numbers = counted(weft.parallelize(upTo(100), 4), seen);
    numbers.count();
    numbers.union(numbers).coalesce(3).count();
    numbers.zip(numbers).count();
    numbers.sortBy(i -> -i).count();

    assertThat(seen.value()).isEqualTo(100);
    assertThat(seen.name()).contains("seen");
  }

  @Test
  void aFullerReadReplacesAPartialOneAndNotTheOtherWayRound() {
    var numbers = counted(weft.parallelize(upTo(100), 4), seen);

    numbers.take(3);
    assertThat(seen.value()).isEqualTo(3);
    numbers.take(30);
    assertThat(seen.value()).isEqualTo(25 + 3 * 5); // The second round scans three partitions.
    numbers.count();
    numbers.first();
    assertThat(seen.value()).isEqualTo(100);
  }

  @Test
  void aFailedAttemptAddsNothing() {
    var failingOnce =
        counted(weft.parallelize(upTo(100), 4), seen)
            .filter(i -> 1 / (TaskContext.get().attemptNumber() + 99 - i) >= 0);
    var tasks = Local.watch(weft, Event.TaskEnded.class);

    assertThat(failingOnce.count()).isEqualTo(100);
    assertThat(tasks).filteredOn(task -> task.ending() == Event.Ending.FAILED).hasSize(1);
    assertThat(seen.value()).isEqualTo(100);
  }

  @Test
  void anActionAddsEachTimeItIsCalled() {
    DoubleAccumulator sum = weft.doubleAccumulator();
    var numbers = weft.parallelize(upTo(10), 3);
    numbers.foreach(i -> sum.add(i));
    numbers.foreachPartition(all -> all.forEachRemaining(i -> sum.add(i)));

    assertThat(List.of(sum.value(), sum.avg())).containsExactly(90.0, 4.5);
    sum.reset();
    assertThat(sum.count()).isZero();
  }

  @Test
  void whatADatasetAddedOutlastsIt() {
    for (int round = 1; round <= 3; round++) {
      counted(weft.parallelize(upTo(100), 4), seen).count();
      System.gc();
    }

    assertThat(seen.value()).isEqualTo(300);
  }

  @Test
  void aCustomAccumulatorHasTheProgramsArithmetic() {
    Accumulator<String, Map<String, Integer>> counts =
        weft.accumulator(
            "parities",
            new HashMap<>(),
            (map, word) -> {
              map.merge(word, 1, Integer::sum);
              return map;
            },
            (map, other) -> {
              other.forEach((word, n) -> map.merge(word, n, Integer::sum));
              return map;
            });
    var numbers =
        weft.parallelize(upTo(9), 3)
            .filter(
                i -> {
                  counts.add(i % 2 == 0 ? "even" : "odd");
                  return true;
                });
    numbers.count();
    numbers.count();
    counts.add("odd");

    assertThat(counts.value()).isEqualTo(Map.of("even", 5, "odd", 5));
  }
}
