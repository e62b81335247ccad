package io.weft.scheduler;

import io.weft.event.Locality;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a task would best run.
 *
 * @param process the executor that wrote the cached partition that it reads
 * @param places the hosts that store its input
 */
record Preference(@Nullable ExecutorState process, List<Place> places) {
  /** Returns the preference of a partition, with its input files only if {@code nearInput}. */
  static Preference of(Partition partition, boolean nearInput) {
    for (Partition cached : partition.cached) {
      Partition.Output output = cached.output;
      if (output != null && output.node() != null) {
        return new Preference(output.writer(), List.of(output.writer().place));
      }
    }
    return new Preference(null, nearInput ? partition.input().places() : List.of());
  }

  Locality localityOf(ExecutorState executor) {
    return best(executor::equals, executor.place.host()::equals, executor.place.rack()::equals);
  }

  /** Returns the best locality that the given executors, hosts and racks can offer. */
  Locality best(
      Predicate<ExecutorState> executors, Predicate<String> hosts, Predicate<String> racks) {
    if (process != null && executors.test(process)) {
      return Locality.PROCESS;
    }
    Locality best = Locality.ANY;
    for (Place place : places) {
      if (hosts.test(place.host())) {
        return Locality.NODE;
      }
      if (racks.test(place.rack())) {
        best = Locality.RACK;
      }
    }
    return best;
  }
}
