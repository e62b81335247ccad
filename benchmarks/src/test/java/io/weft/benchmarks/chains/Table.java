package io.weft.benchmarks.chains;

import io.weft.Pair;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The model's dataset, and how much of its layout an engine has to match.
 *
 * @param ordered whether the order of the records is promised
 * @param placed whether the partition of each record is promised
 * @param mayHavePartitioner false if the engine's dataset surely has none
 */
record Table(
    List<List<Pair<Object, Object>>> partitions,
    boolean ordered,
    boolean placed,
    boolean mayHavePartitioner) {

  /** Returns a table with no promise of which partition a record is in. */
  static Table unplaced(List<Pair<Object, Object>> rows, boolean ordered) {
    return new Table(List.of(rows), ordered, false, true);
  }

  List<Pair<Object, Object>> rows() {
    return partitions.stream().flatMap(List::stream).toList();
  }

  int size() {
    return partitions.stream().mapToInt(List::size).sum();
  }

  /** Returns each key with its values, by the key's text. */
  Map<String, Pair<Object, List<Object>>> groups() {
    Map<String, Pair<Object, List<Object>>> groups = new LinkedHashMap<>();
    for (Pair<Object, Object> row : rows()) {
      groups
          .computeIfAbsent(Values.text(row.key()), text -> Pair.of(row.key(), new ArrayList<>()))
          .value()
          .add(row.value());
    }
    return groups;
  }

  /** Replaces each partition with what {@code function} makes of its index and its rows. */
  Table mapPartitions(
      BiFunction<Integer, List<Pair<Object, Object>>, List<Pair<Object, Object>>> function) {
    List<List<Pair<Object, Object>>> mapped =
        IntStream.range(0, partitions.size())
            .mapToObj(index -> function.apply(index, partitions.get(index)))
            .toList();
    return new Table(mapped, ordered, placed, mayHavePartitioner);
  }

  Table flatMap(BiFunction<Object, Object, List<Pair<Object, Object>>> function) {
    return mapPartitions(
        (index, rows) ->
            rows.stream().flatMap(row -> function.apply(row.key(), row.value()).stream()).toList());
  }

  Table withoutPartitioner() {
    return new Table(partitions, ordered, placed, false);
  }
}
