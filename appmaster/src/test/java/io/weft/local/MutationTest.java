package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.CollectionAccumulator;
import io.weft.Pair;
import io.weft.Rdd;
import io.weft.WeftContext;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Functions may reuse the objects that they give, and change those that they get. */
class MutationTest {
  @AutoClose private final WeftContext weft = Local.roomy();

  /** The numbers below 100, each in the same array. */
  private Rdd<int[]> reused() {
    int[] cell = new int[1];
    return weft.parallelize(upTo(100), 3)
        .map(
            i -> {
              cell[0] = i;
              return cell;
            });
  }

  private static List<Integer> numbers(Iterable<int[]> cells) {
    return Local.listOf(cells).stream().map(cell -> cell[0]).toList();
  }

  private static int[] addToFirst(int[] sum, int[] cell) {
    sum[0] += cell[0];
    return sum;
  }

  @Test
  void whateverKeepsARecordHasItsOwnCopy() {
    assertThat(numbers(reused().collect())).isEqualTo(upTo(100));
    assertThat(numbers(reused().cache().collect())).isEqualTo(upTo(100));
    assertThat(numbers(reused().take(50))).isEqualTo(upTo(50));
    assertThat(numbers(reused().coalesce(1).glom().first())).isEqualTo(upTo(100));
    assertThat(numbers(reused().sortBy(cell -> cell[0]).collect())).isEqualTo(upTo(100));
    assertThat(numbers(reused().groupBy(cell -> 0).values().first())).isEqualTo(upTo(100));
    assertThat(numbers(reused().top(3, (a, b) -> a[0] - b[0]))).containsExactly(99, 98, 97);
    assertThat(
            numbers(reused().keyBy(cell -> 0).topByKey(2, (a, b) -> a[0] - b[0]).values().first()))
        .containsExactly(99, 98);
    assertThat(numbers(reused().takeSample(false, 100)))
        .containsExactlyInAnyOrderElementsOf(upTo(100));
    assertThat(reused().distinct().count()).isEqualTo(100);
    assertThat(reused().cartesian(reused()).distinct().count()).isEqualTo(10_000);
  }

  @Test
  void mapMultiMayReuseAnObjectWithinOneCall() {
    Rdd<int[]> cells =
        weft.parallelize(List.of(3), 1)
            .mapMulti(
                (end, out) -> {
                  for (int[] cell = {0}; cell[0] < end; cell[0]++) {
                    out.accept(cell);
                  }
                });

    assertThat(numbers(cells.collect())).containsExactly(0, 1, 2);
    assertThat(numbers(cells.mapPartitions(pulled -> pulled).collect())).containsExactly(0, 1, 2);
  }

  @Test
  void reducersMayChangeTheirFirstArgumentAndTheCacheStaysAsItWas() {
    for (Rdd<int[]> cells : List.of(reused(), reused().cache())) {
      int[] zero = {0};
      var pairs = cells.keyBy(cell -> cell[0] % 2);

      assertThat(cells.reduce(MutationTest::addToFirst)).containsExactly(4_950);
      assertThat(cells.fold(zero, MutationTest::addToFirst)).containsExactly(4_950);
      assertThat(numbers(pairs.reduceByKey(MutationTest::addToFirst, 2).values().collect()))
          .containsExactly(2_450, 2_500);
      assertThat(numbers(pairs.foldByKey(zero, 1, MutationTest::addToFirst).values().collect()))
          .containsExactly(2_450, 2_500);
      assertThat(numbers(cells.collect())).isEqualTo(upTo(100));
      assertThat(zero).containsExactly(0);
    }
  }

  @Test
  void aReducerMayReturnItsSecondArgumentOrAPartOfIt() {
    var wrapped = reused().map(cell -> Pair.of("cell", cell));
    int[] none = {-1};

    assertThat(reused().reduce((a, b) -> b[0] <= 40 ? b : a)).containsExactly(40);
    assertThat(
            wrapped.aggregate(
                none,
                (a, pair) -> pair.value()[0] == 40 ? pair.value() : a,
                (a, b) -> a[0] < 0 ? b : a))
        .containsExactly(40);
    assertThat(
            reused()
                .<List<int[]>>aggregate(
                    null,
                    (a, cell) -> cell[0] == 40 ? List.of(cell) : a,
                    (a, b) -> a == null ? b : a))
        .containsExactly(new int[] {40});
  }

  @Test
  void anAccumulatorKeepsCopies() {
    CollectionAccumulator<int[]> seen = weft.collectionAccumulator();
    reused().foreach(seen::add);
    seen.value().clear();

    assertThat(numbers(seen.value())).isEqualTo(upTo(100));
  }
}
