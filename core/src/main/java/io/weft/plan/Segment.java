package io.weft.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of the lineage graph that one stage computes: a terminal step and all that it reaches
 * without crossing a shuffle or a cache.
 */
public final class Segment {
  /**
   * A node in the segment, as it was defined when the segment was made.
   *
   * @param writer the terminal of another stage, if the node is read from where that stored it
   * @param inputs those that this segment computes
   */
  public record Member(
      Node node,
      Operator operator,
      @Nullable Source source,
      @Nullable Node writer,
      List<Node> inputs) {}

  /** One partition of a member. */
  public record Part(Member member, int partition) {}

  private final Node terminal;
  private final List<Member> members = new ArrayList<>();
  private final Map<Node, Integer> positions = new HashMap<>();

  public Segment(Node terminal) {
    this.terminal = terminal;
    Map<Node, Member> found = new HashMap<>();
    for (Node node :
        PostOrder.of(terminal, each -> found.computeIfAbsent(each, this::admit).inputs())) {
      positions.put(node, members.size());
      members.add(found.get(node));
    }
  }

  /** Returns the segment of a stage that would read {@code dataset}, and do nothing else. */
  public static Segment reading(Node dataset) {
    return new Segment(dataset.then(new Operator.Append(), dataset.site()));
  }

  /** Returns the segments that {@code last} needs, each after those that it reads, and itself. */
  public static List<Segment> upTo(Node last, Predicate<Node> isKnown) {
    Map<Node, Segment> segments = new HashMap<>();
    return PostOrder.of(
            last,
            terminal ->
                segments.computeIfAbsent(terminal, Segment::new).writers().stream()
                    .filter(isKnown.negate())
                    .toList())
        .stream()
        .map(segments::get)
        .toList();
  }

  public Node terminal() {
    return terminal;
  }

  /** Returns the members, each after its inputs. */
  public List<Member> members() {
    return members;
  }

  /** Returns the places of a member's inputs in the list of members. */
  public int[] positionsOfInputs(Member member) {
    return member.inputs().stream().mapToInt(this::positionOf).toArray();
  }

  /** Returns the terminals of the stages that this one reads. */
  public List<Node> writers() {
    return members.stream().map(Member::writer).filter(Objects::nonNull).toList();
  }

  /** Returns how many shares of memory a task's operators can hold at the same time. */
  public int memoryShares() {
    long[] shares = new long[members.size()];
    for (int i = 0; i < shares.length; i++) {
      Member member = members.get(i);
      if (member.writer() == null) {
        LongStream each =
            Arrays.stream(positionsOfInputs(member)).mapToLong(input -> shares[input]);
        long ofInputs =
            member.operator() instanceof Operator.Concat ? each.max().orElse(0) : each.sum();
        shares[i] = Math.min(member.operator().memoryShares() + ofInputs, Integer.MAX_VALUE);
      }
    }
    return (int) shares[shares.length - 1];
  }

  /** Returns the partitions of sources, shuffles and caches that one task reads, each once. */
  public List<Part> leaves(int partition) {
    record Visit(int member, int partition) {}
    List<Part> leaves = new ArrayList<>();
    Set<Visit> seen = new HashSet<>();
    Deque<Visit> queue = new ArrayDeque<>(List.of(new Visit(members.size() - 1, partition)));
    while (!queue.isEmpty()) {
      Visit visit = queue.remove();
      Member member = members.get(visit.member());
      if (member.inputs().isEmpty()) {
        leaves.add(new Part(member, visit.partition()));
        continue;
      }
      for (var input : member.operator().inputsOf(visit.partition(), member.inputs().size())) {
        Visit next = new Visit(positionOf(member.inputs().get(input.input())), input.partition());
        if (seen.add(next)) {
          queue.add(next);
        }
      }
    }
    return leaves;
  }

  /** Returns the hosts that store at least half as many of these parts as any does, best first. */
  public static List<String> hostsOf(List<Part> leaves) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Part leaf : leaves) {
      Source source = leaf.member().source();
      if (source != null) {
        source.hosts(leaf.partition()).forEach(host -> counts.merge(host, 1, Integer::sum));
      }
    }
    return Hosts.best(counts);
  }

  private int positionOf(Node node) {
    return requireNonNull(positions.get(node));
  }

  private Member admit(Node node) {
    Node.Definition definition = node.definition();
    Node writer = writerOf(node);
    if (writer != null) {
      return new Member(node, definition.operator(), null, writer, List.of());
    } else if (definition.operator() instanceof Operator.Union) {
      List<Node> parts = partsOfUnion(definition);
      return new Member(node, Operator.Union.of(parts), null, null, parts);
    }
    return new Member(node, definition.operator(), definition.source(), null, definition.inputs());
  }

  /** Makes one step of unions of unions, which a loop builds as deep as it is long. */
  private List<Node> partsOfUnion(Node.Definition union) {
    List<Node> parts = new ArrayList<>();
    Deque<Node> rightFirst = new ArrayDeque<>(union.inputs());
    while (!rightFirst.isEmpty()) {
      Node node = rightFirst.removeLast();
      Node.Definition definition = node.definition();
      if (definition.operator() instanceof Operator.Union && writerOf(node) == null) {
        rightFirst.addAll(definition.inputs());
      } else {
        parts.add(node);
      }
    }
    Collections.reverse(parts);
    return parts;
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
