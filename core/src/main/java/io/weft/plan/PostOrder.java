package io.weft.plan;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Walks a graph of any depth without recursion. */
public final class PostOrder {
  private record Visit(Node node, Iterator<Node> inputs) {}

  private PostOrder() {}

  /**
   * Returns {@code root} and all that it reaches, each once and after its inputs.
   *
   * @param inputs is asked once about each node
   */
  public static Deque<Node> of(Node root, Function<Node, List<Node>> inputs) {
    Deque<Node> order = new ArrayDeque<>();
    Set<Node> seen = new HashSet<>(List.of(root));
    Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(root, inputs.apply(root).iterator())));
    while (!path.isEmpty()) {
      if (!path.element().inputs().hasNext()) {
        order.add(path.pop().node());
        continue;
      }
      Node input = path.element().inputs().next();
      if (seen.add(input)) {
        path.push(new Visit(input, inputs.apply(input).iterator()));
      }
    }
    return order;
  }
}
