package io.weft.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The stages and partitions that have changed since {@link Demand} last looked at them. */
final class Agenda {
  /** A stage to look at, with those of its partitions that changed. */
  record Item(StageState stage, List<Partition> partitions) {}

  private final TreeMap<Integer, Item> items = new TreeMap<>();

  void add(StageState stage) {
    changesOf(stage);
  }

  void add(Partition partition) {
    changesOf(partition.stage).add(partition);
  }

  void addAllPartitions(StageState stage) {
    changesOf(stage).addAll(stage.partitions);
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  /** Takes the stage with the highest id, so that a stage comes after all that read it. */
  Item take() {
    return items.pollLastEntry().getValue();
  }

  private List<Partition> changesOf(StageState stage) {
    return items.computeIfAbsent(stage.id(), id -> new Item(stage, new ArrayList<>())).partitions();
  }
}
