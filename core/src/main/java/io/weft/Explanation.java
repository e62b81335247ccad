package io.weft;

import io.weft.plan.Node;
import io.weft.plan.Operator;
import io.weft.plan.Segment;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Describes the stages that compute a dataset. */
final class Explanation {
  private final Map<Node, Integer> numbers = new HashMap<>();
  private final StringJoiner lines = new StringJoiner("\n");

  private Explanation() {}

  static String of(Node dataset) {
    Explanation explanation = new Explanation();
    Segment.upTo(Segment.reading(dataset).terminal(), writer -> false).forEach(explanation::add);
    return explanation.lines.toString();
  }

  private void add(Segment stage) {
    Node terminal = stage.terminal();
    numbers.put(terminal, numbers.size() + 1);
    int tasks = terminal.partitions();
    lines.add("Stage %d: %d %s".formatted(numbers.size(), tasks, tasks == 1 ? "task" : "tasks"));
    String previous = "";
    for (Segment.Member member : stage.members().subList(0, stage.members().size() - 1)) {
      String line = describe(member);
      if (!line.equals(previous)) { // One call of the program may make several steps.
        lines.add("  " + line);
      }
      previous = line;
    }
    if (terminal.operator() instanceof Operator.WriteShuffle write) {
      String combined = write.aggregator() == null ? "" : ", combining first";
      lines.add(
          "  shuffle by %s for %s%s".formatted(write.partitioner(), terminal.site(), combined));
    } else if (terminal.operator() instanceof Operator.WriteCache) {
      lines.add("  cache");
    }
  }

  private String describe(Segment.Member member) {
    Node node = member.node();
    if (member.writer() != null) {
      return "read the %s of stage %d"
          .formatted(node.isShuffle() ? "shuffle" : "cache", numbers.get(member.writer()));
    }
    return node.checkpointDirectory().isPresent()
        ? "read the checkpoint of " + node.site()
        : node.site();
  }
}
