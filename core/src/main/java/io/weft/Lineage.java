package io.weft;

import io.weft.plan.Node;
import io.weft.plan.Operator;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Describes the graph behind a dataset. */
final class Lineage {
  private record Entry(Node node, int depth, boolean shuffled) {}

  private Lineage() {}

  static List<Dependency> dependencies(WeftContext context, Node node) {
    return node.inputs().stream()
        .<Dependency>map(
            input ->
                input.operator() instanceof Operator.WriteShuffle write
                    ? new Dependency.Shuffle(
                        new Rdd<>(context, input.inputs().get(0)), write.partitioner())
                    : new Dependency.Narrow(new Rdd<>(context, input)))
        .toList();
  }

  /** Lists each dataset above its parents. One that was listed already is not expanded again. */
  static String describe(Node last) {
    StringJoiner lines = new StringJoiner("\n");
    Set<Node> listed = new HashSet<>();
    Deque<Entry> stack = new ArrayDeque<>(List.of(new Entry(last, 0, false)));
    while (!stack.isEmpty()) {
      Entry entry = stack.pop();
      Node node = entry.node();
      boolean isNew = listed.add(node);
      lines.add(
          "%s%s(%d) %s%s"
              .formatted(
                  "   ".repeat(entry.shuffled() ? entry.depth() - 1 : entry.depth()),
                  entry.shuffled() ? "+- " : "",
                  node.partitions(),
                  name(node),
                  isNew ? "" : " (as above)"));
      for (int i = node.inputs().size() - 1; isNew && i >= 0; i--) {
        Node input = node.inputs().get(i);
        stack.push(
            input.isShuffle()
                ? new Entry(input.inputs().get(0), entry.depth() + 1, true)
                : new Entry(input, entry.depth(), false));
      }
    }
    return lines.toString();
  }

  static String name(Node node) {
    return "Rdd[%d] %s%s%s%s"
        .formatted(
            node.id(),
            node.name() == null ? "" : node.name() + ": ",
            node.site(),
            node.cacheWriter().isPresent() ? " [cached]" : "",
            node.checkpointDirectory().isPresent() ? " [checkpoint]" : "");
  }
}
