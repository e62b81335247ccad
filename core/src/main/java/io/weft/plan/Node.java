package io.weft.plan;

import io.weft.Partitioner;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A dataset in the lineage graph, or the terminal step that stores or returns one. An input whose
 * operator is {@link Operator.WriteShuffle} is a shuffle dependency, and any other is narrow.
 * Graphs can be very deep, so nothing recurses over them.
 */
public final class Node {
  private static final AtomicInteger IDS = new AtomicInteger();

  private final int id = IDS.getAndIncrement();
  private final Operator operator;
  private final List<Node> inputs;
  private final @Nullable Source source;
  private final IntSupplier partitions;
  private final @Nullable Partitioner partitioner;
  private final String site;
  private @Nullable Node cacheWriter;
  private boolean cached;

  private Node(
      Operator operator,
      List<Node> inputs,
      @Nullable Source source,
      IntSupplier partitions,
      @Nullable Partitioner partitioner,
      String site) {
    Closures.check(operator, site);
    this.operator = operator;
    this.inputs = List.copyOf(inputs);
    this.source = source;
    this.partitions = partitions;
    this.partitioner = partitioner;
    this.site = site;
  }

  /** Returns a dataset that is read from {@code source}, which is not asked anything yet. */
  public static Node reading(Source source, Operator operator) {
    return new Node(operator, List.of(), source, source::partitions, null, CallSite.find());
  }

  /** Returns a dataset of inputs that are all partitioned by {@code partitioner}. */
  public static Node partitioned(Operator operator, List<Node> inputs, Partitioner partitioner) {
    int partitions = partitioner.numPartitions();
    return new Node(operator, inputs, null, () -> partitions, partitioner, CallSite.find());
  }

  /** Returns the step that applies {@code next} to each partition, and may change its keys. */
  public Node then(Operator next) {
    return then(next, false);
  }

  /** Like {@link #then(Operator)}, for a call of the program that is further up the stack. */
  public Node then(Operator next, String site) {
    return new Node(next, List.of(this), null, partitions, null, site);
  }

  public Node then(Operator next, boolean keepsKeys) {
    return new Node(
        next, List.of(this), null, partitions, keepsKeys ? partitioner : null, CallSite.find());
  }

  /** Returns this dataset if it is partitioned as {@code write} asks, and else the shuffle. */
  public Node shuffledUnlessPartitioned(Operator.WriteShuffle write) {
    return write.partitioner().equals(partitioner) ? this : then(write);
  }

  public int id() {
    return id;
  }

  public Operator operator() {
    return operator;
  }

  public List<Node> inputs() {
    return inputs;
  }

  public Optional<Source> source() {
    return Optional.ofNullable(source);
  }

  /** Returns the number of partitions, for which input files may have to be listed. */
  public int partitions() {
    return partitions.getAsInt();
  }

  public Optional<Partitioner> partitioner() {
    return Optional.ofNullable(partitioner);
  }

  /** Returns the call that made this node, like {@code map at Report.java:12}. */
  public String site() {
    return site;
  }

  public boolean isShuffle() {
    return operator instanceof Operator.WriteShuffle;
  }

  public synchronized void cache() {
    if (cacheWriter == null) {
      cacheWriter = then(new Operator.WriteCache());
    }
    cached = true;
  }

  /** Returns the step that stores this dataset, if later steps are to read it from there. */
  public synchronized Optional<Node> cacheWriter() {
    return cached ? Optional.ofNullable(cacheWriter) : Optional.empty();
  }

  /**
   * Returns whether this dataset can be computed over a {@linkplain Source#thinnedSplit thinned}
   * source.
   */
  public boolean canBeThinned() {
    Node node = this;
    while (node.operator instanceof Operator.PerRecord && node.cacheWriter().isEmpty()) {
      node = node.inputs.get(0);
    }
    return node.cacheWriter().isEmpty() && node.source().filter(Source::canBeThinned).isPresent();
  }
}
