package io.weft.benchmarks.chains;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a chain step by step, asking the model which steps have a promised result of fair size. */
final class Generator {
  private static final int SOURCES = 3;
  private static final int MAX_OPERATORS = 10;
  private static final int MAX_ROWS = 4000;

  private final SplittableRandom random;
  private final Dialect dialect;
  private final Model model = new Model();
  private final List<Table> tables = new ArrayList<>();
  private final List<Chain.Link> links = new ArrayList<>();

  /** All datasets share these, so that they meet in joins and fit each other's ranges. */
  private final Pool keys;

  private final Pool values;

  /** Most steps use this many partitions, so that datasets often are partitioned alike. */
  private final int usualPartitions;

  private Generator(long seed, Dialect dialect) {
    this.random = new SplittableRandom(seed);
    this.dialect = dialect;
    this.keys = pool(random.nextBoolean());
    this.values = pool(dialect.hasNullValues() && random.nextBoolean());
    this.usualPartitions = random.nextInt(1, 5);
  }

  static Chain chain(long seed, Dialect dialect) {
    return new Chain(seed, new Generator(seed, dialect).links());
  }

  private List<Chain.Link> links() {
    for (int source = 0; source < SOURCES; source++) {
      int size = source == SOURCES - 1 ? oneOf(60, 600, 1500) : oneOf(0, 1, 6, 60, 600);
      add(step(Operator.PARALLELIZE, List.of(), size), false);
    }
    for (int left = random.nextInt(1, MAX_OPERATORS + 1); left > 0; left--) {
      add(Stream.generate(this::anyStep).filter(this::fits).findFirst().orElseThrow(), left == 1);
    }
    return links;
  }

  /** Queries along the way leave shuffles, caches and checkpoints for later steps to find. */
  private void add(Step step, boolean isLast) {
    Table table = model.apply(step, tables);
    tables.add(table);
    List<Action> actions = new ArrayList<>();
    if (isLast || (tables.size() > SOURCES && random.nextInt(4) == 0)) {
      actions.add(oneOf(Stream.of(Action.values()).filter(each -> fits(each, table)).toList()));
    }
    if (tables.size() > SOURCES && fits(Action.HAS_PARTITIONER, table)) {
      actions.add(Action.HAS_PARTITIONER); // A stale one would let a later step skip its shuffle.
    }
    if (isLast) {
      actions.add(table.placed() ? Action.COLLECT_PARTITIONS : Action.COLLECT);
    }
    links.add(new Chain.Link(step, actions.stream().map(each -> check(each, table)).toList()));
  }

  private Chain.Check check(Action action, Table table) {
    Query query =
        new Query(
            action,
            oneOf(0, 1, 2, 30, 1000),
            keys,
            random.nextLong(),
            table.ordered(),
            table.ordered() && dialect.mergesInOrder());
    return new Chain.Check(query, model.answer(query, table));
  }

  private Step anyStep() {
    int count = tables.size();
    // Most operators leave the order open, and without sorts few would be given one to keep.
    boolean sorts = !tables.get(count - 1).ordered() && random.nextInt(4) == 0;
    Operator operator = sorts ? Operator.SORT_BY : oneOf(dialect.operators());
    return step(operator, List.of(count - 1, random.nextInt(count), random.nextInt(count)), 0);
  }

  private Step step(Operator operator, List<Integer> inputs, int size) {
    boolean comparable = keys.domain().isComparable();
    return new Step(
        operator,
        inputs,
        comparable ? oneOf(Placement.values()) : oneOfBut(Placement.RANGE, Placement.values()),
        random.nextInt(3) > 0 ? usualPartitions : oneOf(1, 2, 3, 5, 11),
        comparable ? oneOf(Ordering.values()) : oneOfBut(Ordering.NATURAL, Ordering.values()),
        random.nextBoolean(),
        dialect.mergesInOrder()
            && IntStream.range(0, Math.min(inputs.size(), inputsInOrder(operator)))
                .allMatch(position -> tables.get(inputs.get(position)).ordered()),
        size,
        random.nextInt(1_000_000),
        keys,
        values);
  }

  /** Returns how many inputs the operator can show the order of. */
  private static int inputsInOrder(Operator operator) {
    return switch (operator) {
      case COGROUP -> 2;
      case COGROUP_THREE -> 3;
      default -> 1;
    };
  }

  private boolean fits(Step step) {
    Table a = step.input(0, tables);
    Table b = step.input(1, tables);
    return switch (step.operator()) {
      case PARALLELIZE -> false;
      case FLAT_MAP, FLAT_MAP_VALUES, MAP_MULTI -> a.size() <= MAX_ROWS;
      case UNION -> a.size() + b.size() <= MAX_ROWS;
      case CARTESIAN -> a.size() * b.size() <= MAX_ROWS;
      case JOIN,
          LEFT_OUTER_JOIN,
          RIGHT_OUTER_JOIN,
          FULL_OUTER_JOIN,
          BROADCAST_JOIN,
          BROADCAST_LEFT_OUTER_JOIN ->
          Model.matches(a, b) <= MAX_ROWS;
      case TAG_WITH_PARTITION -> a.placed();
      case ZIP_PARTITIONS ->
          a.placed() && b.placed() && a.partitions().size() == b.partitions().size();
      case ZIP, ZIP_WITH_CACHED, ZIP_WITH_CHECKPOINTED -> a.ordered() || dialect.mergesInOrder();
      case ZIP_WITH_INDEX -> a.ordered();
      case ZIP_WITH_UNIQUE_ID -> a.ordered() && a.placed();
      default -> true;
    };
  }

  private static boolean fits(Action action, Table table) {
    return switch (action) {
      case COLLECT_PARTITIONS -> table.placed();
      case HAS_PARTITIONER -> !table.mayHavePartitioner();
      case TAKE, COLLECT_AS_MAP -> table.ordered();
      case MIN_AND_MAX, REDUCE -> table.size() > 0;
      default -> true;
    };
  }

  private Pool pool(boolean nulls) {
    return new Pool(
        oneOf(dialect.domains()), oneOf(3, 40, 400, 3000), nulls, random.nextInt(3) == 0);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> T oneOf(T[] choices) {
    return oneOf(List.of(choices));
  }

  private int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private <T> T oneOfBut(T unwanted, T[] choices) {
    return oneOf(Stream.of(choices).filter(choice -> !choice.equals(unwanted)).toList());
  }
}
