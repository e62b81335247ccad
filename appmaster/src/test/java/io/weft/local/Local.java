package io.weft.local;

import io.weft.WeftContext;
import io.weft.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Local contexts for tests, and what their tasks did. */
final class Local {
  private Local() {}

  static WeftContext roomy() {
    return WeftContext.local(Map.of("weft.local.threads", "2"));
  }

  /** Returns a context whose operators spill after a few hundred records. */
  static WeftContext cramped() {
    return WeftContext.local(Map.of("weft.local.threads", "2", "weft.task.memory", "48k"));
  }

  static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  static <T> List<T> listOf(Iterable<T> values) {
    List<T> list = new ArrayList<>();
    values.forEach(list::add);
    return list;
  }

  /** Returns a list that gains each event of the given type from now on. */
  static <E extends Event> List<E> watch(WeftContext weft, Class<E> type) {
    List<E> seen = new CopyOnWriteArrayList<>();
    weft.addListener(
        event -> {
          if (type.isInstance(event)) {
            seen.add(type.cast(event));
          }
        });
    return seen;
  }

  static long spilledBytes(List<Event.TaskEnded> tasks) {
    return tasks.stream().mapToLong(task -> task.metrics().spilledBytes()).sum();
  }
}
