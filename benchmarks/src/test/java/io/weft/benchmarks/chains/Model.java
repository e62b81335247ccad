package io.weft.benchmarks.chains;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.weft.Pair;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each operator and action means, in plain collections. */
final class Model implements Interpreter<Table> {
  @Override
  public Table apply(Step step, List<Table> earlier) {
    if (step.operator() == Operator.PARALLELIZE) {
      return slices(step.source(), step.partitions());
    }
    Table a = step.input(0, earlier);
    Table b = step.input(1, earlier);
    Comparator<Pair<Object, Object>> byKey =
        comparing(Pair::key, step.ordering().directed(step.ascending()));
    return switch (step.operator()) {
      case PARALLELIZE, REUSE_OBJECTS, CACHE, PERSIST_ON_DISK, UNPERSIST, CHECKPOINT -> a;
      case MAP -> a.flatMap((key, value) -> List.of(step.rekey(key, value))).withoutPartitioner();
      case MAP_VALUES -> mapValues(a, step::revalue);
      case FILTER ->
          a.flatMap(
              (key, value) -> step.keeps(key, value) ? List.of(Pair.of(key, value)) : List.of());
      case FLAT_MAP, MAP_MULTI -> a.flatMap(step::expand).withoutPartitioner();
      case FLAT_MAP_VALUES -> a.flatMap((key, value) -> withKey(key, step.expand(value)));
      case TAG_WITH_PARTITION -> a.mapPartitions((index, rows) -> tag(rows, i -> index));
      case GLOM -> a.withoutPartitioner();

      case REDUCE_BY_KEY, FOLD_BY_KEY, AGGREGATE_BY_KEY, COMBINE_BY_KEY, GROUP_BY_KEY ->
          perKey(step, a, step::digest);
      case SUM_BY_KEY ->
          perKey(step, a, all -> all.stream().map(step::number).reduce(Step::sum).orElseThrow());
      case LEAST_BY_KEY -> perKey(step, a, all -> Collections.min(all, Ordering.BY_TEXT));
      case TOP_BY_KEY ->
          bag(perKey(step, a, all -> sortedDigest(step, all, false, step.limit())).rows());
      case GROUP_AND_FLATTEN -> place(step, a.rows(), false);
      case GROUP_AND_SHUFFLE -> bag(perKey(step, a, step::digest).rows());
      case GROUP_SORTED ->
          bag(perKey(step, a, all -> sortedDigest(step, all, true, all.size())).rows());
      case COGROUP -> cogroup(step, List.of(a, b));
      case COGROUP_THREE -> cogroup(step, List.of(a, b, step.input(2, earlier)));

      case JOIN -> place(step, join(a, b, false, false), false);
      case LEFT_OUTER_JOIN -> place(step, join(a, b, true, false), false);
      case RIGHT_OUTER_JOIN -> place(step, join(a, b, false, true), false);
      case FULL_OUTER_JOIN -> place(step, join(a, b, true, true), false);
      case BROADCAST_JOIN -> bag(join(a, b, false, false));
      case BROADCAST_LEFT_OUTER_JOIN -> bag(join(a, b, true, false));
      case CARTESIAN -> {
        List<Pair<Object, Object>> others = b.rows();
        yield bag(a.flatMap((key, value) -> withKey(key, blendEach(value, others))).rows());
      }

      case UNION -> union(a, b);
      case DISTINCT -> bag(distinct(a.rows()));
      case INTERSECTION -> bag(distinct(filter(a, isIn(b, row -> row))));
      case SUBTRACT -> bag(filter(a, isIn(b, row -> row).negate()));
      case SUBTRACT_BY_KEY -> place(step, filter(a, isIn(b, Pair::key).negate()), false);

      case SORT_BY_KEY -> Table.unplaced(sorted(a.rows(), byKey), step.inOrder());
      case SORT_KEYS ->
          Table.unplaced(
              sorted(mapValues(a, value -> 0).rows(), byKey),
              step.inOrder() || step.ordering() != Ordering.COARSE);
      case SORT_BY -> {
        List<Pair<Object, Pair<Object, Object>>> ranked =
            a.rows().stream().map(row -> Pair.of(step.rank(row), row)).toList();
        Comparator<Object> order = Ordering.NATURAL.directed(step.ascending());
        yield Table.unplaced(
            sorted(ranked, comparing(Pair::key, order)).stream().map(Pair::value).toList(), true);
      }
      case SORT_WITHIN_PARTITIONS ->
          place(step, sorted(a.rows(), comparing(Pair::key, step.ordering())), step.inOrder());
      case PARTITION_BY -> place(step, a.rows(), step.inOrder());
      case COALESCE -> Table.unplaced(a.rows(), step.inOrder());
      case REPARTITION, SPLIT_AND_UNITE -> bag(a.rows());

      case ZIP, ZIP_WITH_CACHED, ZIP_WITH_CHECKPOINTED ->
          mapValues(a, value -> Values.blend(value, step.revalue(value)));
      case ZIP_PARTITIONS ->
          new Table(
              a.mapPartitions((index, rows) -> concat(rows, b.partitions().get(index)))
                  .partitions(),
              a.ordered() && b.ordered(),
              true,
              false);
      case ZIP_WITH_INDEX -> Table.unplaced(tag(a.rows(), i -> (long) i), true);
      case ZIP_WITH_UNIQUE_ID ->
          a.mapPartitions(
              (index, rows) -> tag(rows, i -> index + (long) i * a.partitions().size()));
    };
  }

  @Override
  public List<?> answer(Query query, Table table) {
    List<Pair<Object, Object>> rows = table.rows();
    Comparator<Object> order = query.ordering();
    return switch (query.action()) {
      case COLLECT, TO_LOCAL_ITERATOR -> query.lines(rows);
      case COLLECT_PARTITIONS -> table.partitions().stream().map(query::lines).toList();
      case TAKE -> first(query.count(), rows);
      case HAS_PARTITIONER -> List.of(false);
      case IS_EMPTY -> List.of(rows.isEmpty());
      case COUNT -> List.of((long) rows.size());
      case TAKE_ORDERED -> first(query.count(), sorted(rows, order));
      case TOP -> first(query.count(), sorted(rows, order.reversed()));
      case MIN_AND_MAX -> List.of(Collections.min(rows, order), Collections.max(rows, order));
      case REDUCE, AGGREGATE -> List.of(Digest.of(rows, query.mergesInOrder()));
      case SUM -> List.of(rows.stream().mapToDouble(Query::number).sum());
      case FOREACH -> List.of(Digest.of(rows, false));
      case COUNT_BY_KEY -> counts(rows.stream().map(Pair::key));
      case COUNT_BY_VALUE -> counts(rows.stream());
      case COLLECT_AS_MAP ->
          table.groups().values().stream()
              .map(group -> Pair.of(group.key(), group.value().get(group.value().size() - 1)))
              .map(Values::text)
              .sorted()
              .toList();
      case LOOKUP -> query.lines(valuesOf(table.groups(), Values.text(query.key())));
    };
  }

  /** Returns how many pairs of rows have one key, without making them. */
  static long matches(Table a, Table b) {
    Map<String, Pair<Object, List<Object>>> others = b.groups();
    return a.rows().stream()
        .mapToLong(row -> valuesOf(others, Values.text(row.key())).size())
        .sum();
  }

  private static Table slices(List<Pair<Object, Object>> rows, int count) {
    List<List<Pair<Object, Object>>> slices =
        IntStream.range(0, count)
            .mapToObj(i -> rows.subList(i * rows.size() / count, (i + 1) * rows.size() / count))
            .toList();
    return new Table(slices, true, true, false);
  }

  private static Table bag(List<Pair<Object, Object>> rows) {
    return Table.unplaced(rows, false);
  }

  /** Lays rows out as the step's partitioner does, where that is promised. */
  private static Table place(Step step, List<Pair<Object, Object>> rows, boolean ordered) {
    Placement placement = step.placement();
    boolean hashed = placement == Placement.HASH || placement == Placement.COUNT;
    if (placement != Placement.CUSTOM && !(hashed && step.keys().domain().isPlacedByHashCode())) {
      return bag(rows);
    }
    int count = step.partitions();
    List<List<Pair<Object, Object>>> partitions =
        Stream.<List<Pair<Object, Object>>>generate(ArrayList::new).limit(count).toList();
    for (Pair<Object, Object> row : rows) {
      int partition =
          hashed
              ? Math.floorMod(Objects.hashCode(row.key()), count)
              : Placement.customPartition(row.key(), count);
      partitions.get(partition).add(row);
    }
    return new Table(partitions, ordered, true, true);
  }

  private static Table mapValues(Table table, UnaryOperator<Object> function) {
    return table.flatMap((key, value) -> List.of(Pair.of(key, function.apply(value))));
  }

  private static Table perKey(Step step, Table table, Function<List<Object>, Object> function) {
    List<Pair<Object, Object>> rows =
        table.groups().values().stream()
            .map(group -> Pair.of(group.key(), function.apply(group.value())))
            .toList();
    return place(step, rows, false);
  }

  private static long sortedDigest(Step step, List<Object> values, boolean ascending, int limit) {
    List<Object> sortable = values.stream().map(step::sortable).toList();
    return Digest.of(
        first(limit, sorted(sortable, step.valueOrdering().directed(ascending))), true);
  }

  private static Table cogroup(Step step, List<Table> tables) {
    List<Map<String, Pair<Object, List<Object>>>> sides =
        tables.stream().map(Table::groups).toList();
    Map<String, Object> keys = new LinkedHashMap<>();
    sides.forEach(side -> side.forEach((text, group) -> keys.put(text, group.key())));
    List<Pair<Object, Object>> rows = new ArrayList<>();
    keys.forEach(
        (text, key) -> {
          Stream<Iterable<Object>> groups = sides.stream().map(side -> valuesOf(side, text));
          rows.add(Pair.of(key, step.digestAll(groups.toList())));
        });
    return place(step, rows, false);
  }

  private static List<Pair<Object, Object>> join(
      Table left, Table right, boolean keepsLeft, boolean keepsRight) {
    Map<String, Pair<Object, List<Object>>> rights = right.groups();
    List<Pair<Object, Object>> rows = new ArrayList<>();
    for (Pair<Object, Object> row : left.rows()) {
      List<Object> matches = valuesOf(rights, Values.text(row.key()));
      rows.addAll(withKey(row.key(), blendEach(row.value(), matches)));
      if (keepsLeft && matches.isEmpty()) {
        rows.add(Pair.of(row.key(), Values.blend(row.value(), null)));
      }
    }
    if (keepsRight) {
      filter(right, isIn(left, Pair::key).negate())
          .forEach(row -> rows.add(Pair.of(row.key(), Values.blend(null, row.value()))));
    }
    return rows;
  }

  /** Datasets with one partitioner are united partition by partition, and others end to end. */
  private static Table union(Table a, Table b) {
    return a.mayHavePartitioner() && b.mayHavePartitioner()
        ? bag(concat(a.rows(), b.rows()))
        : new Table(
            concat(a.partitions(), b.partitions()),
            a.ordered() && b.ordered(),
            a.placed() && b.placed(),
            false);
  }

  private static List<Pair<Object, Object>> distinct(List<Pair<Object, Object>> rows) {
    Set<String> seen = new HashSet<>();
    return rows.stream().filter(row -> seen.add(Values.text(row))).toList();
  }

  private static Predicate<Pair<Object, Object>> isIn(
      Table table, Function<Pair<Object, Object>, Object> part) {
    Set<String> texts = table.rows().stream().map(part).map(Values::text).collect(toSet());
    return row -> texts.contains(Values.text(part.apply(row)));
  }

  private static List<Pair<Object, Object>> filter(
      Table table, Predicate<Pair<Object, Object>> predicate) {
    return table.rows().stream().filter(predicate).toList();
  }

  /** Blends each value with what {@code tags} gives for its position. */
  private static List<Pair<Object, Object>> tag(
      List<Pair<Object, Object>> rows, IntFunction<Object> tags) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> Pair.of(rows.get(i).key(), Values.blend(rows.get(i).value(), tags.apply(i))))
        .toList();
  }

  private static List<String> counts(Stream<?> values) {
    return values.collect(groupingBy(Values::text, counting())).entrySet().stream()
        .map(count -> "(" + count.getKey() + ", " + Values.text(count.getValue()) + ")")
        .sorted()
        .toList();
  }

  private static List<Object> valuesOf(Map<String, Pair<Object, List<Object>>> groups, String key) {
    return groups.containsKey(key) ? groups.get(key).value() : List.of();
  }

  private static List<Object> blendEach(Object value, List<?> others) {
    return others.stream().map(other -> Values.blend(value, other)).toList();
  }

  private static List<Pair<Object, Object>> withKey(Object key, List<Object> values) {
    return values.stream().map(value -> Pair.of(key, value)).toList();
  }

  private static <T> List<T> sorted(List<T> list, Comparator<? super T> order) {
    return list.stream().sorted(order).toList();
  }

  private static <T> List<T> first(int count, List<T> list) {
    return list.subList(0, Math.min(count, list.size()));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
