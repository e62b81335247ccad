package io.weft.planner;

import static java.util.Objects.requireNonNull;

import io.weft.plan.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The part of the lineage graph that one stage computes: a terminal step and all that it reaches
 * without crossing a shuffle or a cache.
 */
final class Segment {
  /**
   * A node in the segment.
   *
   * @param writer the terminal of another stage, if the node is read from where that stored it
   * @param inputs positions in the list of members
   */
  record Member(Node node, @Nullable Node writer, int[] inputs) {}

  private final Node terminal;
  private final List<Member> members = new ArrayList<>();
  private final Map<Node, Integer> positions = new HashMap<>();

  Segment(Node terminal) {
    this.terminal = terminal;
    Deque<Node> stack = new ArrayDeque<>(List.of(terminal));
    while (!stack.isEmpty()) {
      Node node = stack.element();
      if (positions.containsKey(node)) {
        stack.pop();
        continue;
      }
      Node writer = writerOf(node);
      List<Node> inputs = writer == null ? node.inputs() : List.of();
      List<Node> missing = inputs.stream().filter(input -> !positions.containsKey(input)).toList();
      if (missing.isEmpty()) {
        positions.put(stack.pop(), members.size());
        members.add(new Member(node, writer, inputs.stream().mapToInt(this::positionOf).toArray()));
      }
      missing.forEach(stack::push);
    }
  }

  Node terminal() {
    return terminal;
  }

  /** Returns the members, each after its inputs. */
  List<Member> members() {
    return members;
  }

  /** Returns the terminals of the stages that this one reads. */
  List<Node> writers() {
    return members.stream().map(Member::writer).filter(Objects::nonNull).toList();
  }

  /** Returns how many shares of memory a task's operators can hold at the same time. */
  int memoryShares() {
    long[] shares = new long[members.size()];
    for (int i = 0; i < shares.length; i++) {
      Member member = members.get(i);
      if (member.writer() == null) {
        long ofInputs = Arrays.stream(member.inputs()).mapToLong(input -> shares[input]).sum();
        shares[i] = Math.min(member.node().operator().memoryShares() + ofInputs, Integer.MAX_VALUE);
      }
    }
    return (int) shares[shares.length - 1];
  }

  /** Visits each source or stored partition that one task reads, once. */
  void forEachLeaf(int partition, ObjIntConsumer<Member> visitor) {
    record Visit(int member, int partition) {}
    Set<Visit> seen = new HashSet<>();
    Deque<Visit> stack = new ArrayDeque<>(List.of(new Visit(members.size() - 1, partition)));
    while (!stack.isEmpty()) {
      Visit visit = stack.pop();
      Member member = members.get(visit.member());
      if (member.inputs().length == 0) {
        visitor.accept(member, visit.partition());
        continue;
      }
      for (var input :
          member.node().operator().inputsOf(visit.partition(), member.inputs().length)) {
        Visit next = new Visit(member.inputs()[input.input()], input.partition());
        if (seen.add(next)) {
          stack.push(next);
        }
      }
    }
  }

  private int positionOf(Node node) {
    return requireNonNull(positions.get(node));
  }

  private @Nullable Node writerOf(Node node) {
    if (node.equals(terminal)) {
      return null;
    }
    return node.isShuffle()
        ? node
        : node.cacheWriter().filter(writer -> !writer.equals(terminal)).orElse(null);
  }
}
