package io.weft.plan;

import io.weft.protocol.Split;
import java.util.List;
import java.util.Optional;

/** Where the partitions of a dataset with no parent come from. */
public interface Source {
  int partitions();

  Split split(int dataset, int partition);

  /** Returns the hosts that store most of a partition, best first. */
  default List<String> hosts(int partition) {
    return List.of();
  }

  /** Returns a source of the same small fraction of each partition, if that is cheap to read. */
  default Optional<Source> thinned() {
    return Optional.empty();
  }
}
