package io.weft.planner;

import static java.util.Objects.requireNonNull;

import io.weft.plan.Action;
import io.weft.plan.Closures;
import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.Source;
import io.weft.plan.StagePlan;
import io.weft.plan.Unreachable;
import io.weft.protocol.Split;
import io.weft.protocol.Wire;
import io.weft.scheduler.Place;
import io.weft.scheduler.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Plans stages on the program's threads. A shuffle or cache is planned once, so its functions keep
 * the captured values that they had then, and it is released when the program can no longer reach
 * it.
 */
public final class Planner {
  private final Function<String, Place> locate;
  private final boolean compress;
  private final IntConsumer unreachable;
  private final AtomicInteger stageIds = new AtomicInteger();
  private final Map<Node, Stage> planned = Collections.synchronizedMap(new WeakHashMap<>());

  /**
   * Creates a planner.
   *
   * @param unreachable is told the id of each stage that no later job can need
   */
  public Planner(Function<String, Place> locate, boolean compress, IntConsumer unreachable) {
    this.locate = locate;
    this.compress = compress;
    this.unreachable = unreachable;
  }

  /** Returns the last stage of an action, whose tasks are the action's partitions in order. */
  public Stage plan(Action action) {
    Segment result = new Segment(action.terminal());
    planWriters(result);
    return build(
        result, Stage.Kind.RESULT, action.partitions(), action.kind() == Action.Kind.THINNED);
  }

  private void planWriters(Segment reader) {
    Deque<Node> stack = new ArrayDeque<>(reader.writers());
    Map<Node, Segment> waiting = new HashMap<>();
    while (!stack.isEmpty()) {
      Node writer = stack.element();
      if (planned.containsKey(writer)) {
        stack.pop();
      } else if (waiting.containsKey(writer)) {
        remember(requireNonNull(waiting.remove(stack.pop())));
      } else {
        Segment segment = new Segment(writer);
        waiting.put(writer, segment);
        segment.writers().forEach(stack::push);
      }
    }
  }

  private void remember(Segment segment) {
    Node writer = segment.terminal();
    Stage.Kind kind = writer.isShuffle() ? Stage.Kind.SHUFFLE : Stage.Kind.CACHE;
    Stage stage =
        build(segment, kind, IntStream.range(0, writer.partitions()).boxed().toList(), false);
    if (planned.putIfAbsent(writer, stage) == null) { // Another thread may have been faster.
      int id = stage.id();
      IntConsumer listener = unreachable;
      Unreachable.then(writer, () -> listener.accept(id));
    }
  }

  private Stage build(Segment segment, Stage.Kind kind, List<Integer> partitions, boolean thinned) {
    List<StagePlan.Step> steps = segment.members().stream().map(this::step).toList();
    List<Stage> shuffles =
        segment.writers().stream().filter(Node::isShuffle).map(this::stageOf).toList();
    List<Stage.Input> inputs =
        partitions.stream().map(partition -> input(segment, partition, thinned)).toList();
    int[] numbers = partitions.stream().mapToInt(Integer::intValue).toArray();
    byte[] plan = Wire.encode(new StagePlan(steps, numbers, segment.memoryShares(), compress));
    return new Stage(
        stageIds.getAndIncrement(), segment.terminal().site(), kind, plan, shuffles, inputs);
  }

  private StagePlan.Step step(Segment.Member member) {
    Node node = member.node();
    Operator operator = node.operator();
    if (member.writer() != null) {
      int stage = stageOf(member.writer()).id();
      operator = node.isShuffle() ? new Operator.ReadShuffle(stage) : new Operator.ReadCache(stage);
    }
    return new StagePlan.Step(
        node.id(), node.site(), member.inputs(), Closures.serialize(operator, node.site()));
  }

  private Stage.Input input(Segment segment, int partition, boolean thinned) {
    List<Split> splits = new ArrayList<>();
    Set<String> hosts = new LinkedHashSet<>();
    List<Stage.CachedPartition> cached = new ArrayList<>();
    segment.forEachLeaf(
        partition,
        (leaf, index) -> {
          Node node = leaf.node();
          if (leaf.writer() == null) {
            Source source = node.source().orElseThrow();
            splits.add(
                thinned ? source.thinnedSplit(node.id(), index) : source.split(node.id(), index));
            hosts.addAll(source.hosts(index));
          } else if (!node.isShuffle()) {
            cached.add(new Stage.CachedPartition(stageOf(leaf.writer()), index));
          }
        });
    return new Stage.Input(splits, hosts.stream().map(locate).toList(), cached);
  }

  private Stage stageOf(Node writer) {
    return requireNonNull(planned.get(writer));
  }
}
