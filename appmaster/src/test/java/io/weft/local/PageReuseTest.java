package io.weft.local;

import static io.weft.local.Local.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.weft.Pair;
import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorts enough rows to fill whole frames, whose pages then pass between runs and between tasks. */
class PageReuseTest {
  private static final int RECORDS = 60_000;

  private static Pair<Integer, String> pair(int index) {
    return Pair.of(index * 7919 % 10_007, Integer.toString(index).repeat(10 + index % 40));
  }

  @ParameterizedTest
  @CsvSource({"64m, false", "1m, true"})
  void sortedRowsSurviveTheReuseOfPages(String memory, boolean spills) {
    try (WeftContext weft =
        WeftContext.local(Map.of("weft.local.threads", "2", "weft.task.memory", memory))) {
      List<Event.TaskEnded> tasks = Local.watch(weft, Event.TaskEnded.class);

      List<Pair<Integer, String>> sorted =
          weft.parallelize(upTo(RECORDS), 2)
              .mapToPair(PageReuseTest::pair)
              .sortByKey(true, 5)
              .collect();

      assertThat(sorted)
          .isEqualTo(
              upTo(RECORDS).stream()
                  .map(PageReuseTest::pair)
                  .sorted(Comparator.comparing(Pair::key))
                  .toList());
      assertThat(Local.spilledBytes(tasks) > 0).isEqualTo(spills);
    }
  }
}
