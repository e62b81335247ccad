package io.weft.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two versions of one output from meeting. Whatever exists or runs was built on the present
 * version of its input, so when an output comes out different, all that was built on it must go.
 * That is impossible once a job has returned a result built on it: such a version is <i>pinned</i>
 * until the program releases its stage.
 */
final class Versions {
  /** What one partition's output was. */
  static final class Version {
    private final long fingerprint;

    /** The first job that succeeded on it. */
    private @Nullable String seenBy;

    private boolean released;

    private Version(long fingerprint) {
      this.fingerprint = fingerprint;
    }
  }

  /**
   * What it would take to adopt a new output.
   *
   * @param outdated the partitions that were built, or are being built, on the old one
   * @param pinnedBy the name of a finished job that forbids the change
   */
  record Change(List<Partition> outdated, @Nullable String pinnedBy) {}

  private Versions() {}

  static Change compare(Partition partition, long fingerprint) {
    if (partition.version == null || partition.version.fingerprint == fingerprint) {
      return new Change(List.of(), null);
    }
    List<Partition> outdated = builtOn(partition);
    String pinnedBy =
        Stream.concat(Stream.of(partition), outdated.stream())
            .map(Versions::pinnedBy)
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(null);
    return new Change(outdated, pinnedBy);
  }

  static void adopt(Partition partition, long fingerprint) {
    Version old = partition.version;
    if (old == null || old.released || old.fingerprint != fingerprint) {
      partition.version = new Version(fingerprint);
    }
  }

  /** Notes that nothing is left of what an outdated partition made of its input. */
  static void erase(Partition partition) {
    partition.version = null;
    partition.stage.exposed.clear(partition.index);
  }

  /** Pins all that a job's result was built on. The walk ends where an earlier job's began. */
  static void pin(StageState result, String job) {
    Set<StageState> shuffles = new HashSet<>();
    Set<StageState> readers = new HashSet<>();
    Deque<Partition> toVisit = new ArrayDeque<>(result.partitions);
    while (!toVisit.isEmpty()) {
      Partition reader = toVisit.pop();
      List<Partition> inputs = new ArrayList<>(reader.cached);
      if (readers.add(reader.stage)) {
        reader.stage.shuffles.stream()
            .filter(shuffles::add)
            .forEach(shuffle -> inputs.addAll(shuffle.partitions));
      }
      for (Partition input : inputs) {
        Version version = requireNonNull(input.version);
        if (version.seenBy == null) {
          version.seenBy = job;
          toVisit.add(input);
        }
      }
    }
  }

  /** Lets a stage come out different next time, as the program has given up its output. */
  static void release(StageState stage) {
    for (Partition partition : stage.partitions) {
      if (partition.version != null) {
        partition.version.released = true;
      }
    }
  }

  private static Optional<String> pinnedBy(Partition partition) {
    Version version = partition.version;
    return Optional.ofNullable(version == null || version.released ? null : version.seenBy);
  }

  /** Visits stages in the order of their ids, so each comes once, after all that it reads. */
  private static List<Partition> builtOn(Partition origin) {
    Set<Partition> changed = new LinkedHashSet<>(List.of(origin));
    Set<StageState> changedStages = new HashSet<>(List.of(origin.stage));
    TreeSet<StageState> toVisit = new TreeSet<>(Comparator.comparingInt(StageState::id));
    toVisit.addAll(origin.stage.children);
    for (StageState stage = toVisit.pollFirst(); stage != null; stage = toVisit.pollFirst()) {
      boolean shuffleChanged = stage.shuffles.stream().anyMatch(changedStages::contains);
      for (Partition partition : stage.select(stage.exposed)) {
        if (shuffleChanged || partition.cached.stream().anyMatch(changed::contains)) {
          changed.add(partition);
          changedStages.add(stage);
        }
      }
      if (changedStages.contains(stage)) {
        toVisit.addAll(stage.children);
      }
    }
    changed.remove(origin);
    return List.copyOf(changed);
  }
}
