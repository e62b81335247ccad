package io.weft;

import io.weft.codec.Copier;
import io.weft.codec.Erased;
import io.weft.plan.CurrentTask;
import io.weft.plan.KeyOrder;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the least {@code limit} values, the earlier of equal ones first. Once a list has that many,
 * they are sorted, and the candidates after them are sorted in when they are as many again.
 */
record Ranking<T extends @Nullable Object>(int limit, KeyOrder order) implements Serializable {
  Ranking {
    if (limit < 0) {
      throw new IllegalArgumentException("The number of records cannot be negative: " + limit);
    }
  }

  List<T> of(Rdd<T> rdd) {
    Rdd<List<T>> kept =
        rdd.foldPartitions(
                () ->
                    Pair.<List<T>, Copier>of(new ArrayList<>(), new Copier(CurrentTask.newScope())),
                (state, record) -> {
                  if (admits(state.key(), record)) { // Most records are turned away uncopied.
                    add(state.key(), Erased.cast(state.value().copy(record)));
                  }
                  return state;
                })
            .map(state -> trim(state.key()));
    List<T> best = new ArrayList<>();
    kept.flatMap(List::iterator).iterate().forEachRemaining(record -> add(best, record));
    return trim(best);
  }

  <K extends @Nullable Object> PairRdd<K, List<T>> byKey(PairRdd<K, T> pairs) {
    return pairs
        .<List<T>>combineByKey(value -> add(new ArrayList<>(), value), this::add, this::merge)
        .mapValues(this::trim);
  }

  private boolean admits(List<T> kept, T value) {
    return kept.size() < limit || (limit > 0 && order.compare(value, kept.get(limit - 1)) < 0);
  }

  private List<T> add(List<T> kept, T value) {
    if (admits(kept, value)) {
      kept.add(value);
      if (kept.size() % limit == 0) {
        trim(kept);
      }
    }
    return kept;
  }

  private List<T> merge(List<T> kept, List<T> later) {
    later.forEach(value -> add(kept, value));
    return kept;
  }

  private List<T> trim(List<T> kept) {
    kept.sort(order);
    kept.subList(Math.min(limit, kept.size()), kept.size()).clear();
    return kept;
  }
}
