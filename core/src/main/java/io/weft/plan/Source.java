package io.weft.plan;

import io.weft.protocol.Split;
import java.util.List;

/** Where the partitions of a dataset with no parent come from. */
public interface Source {
  int partitions();

  Split split(int dataset, int partition);

  /** Returns the hosts that store most of a partition, best first. */
  default List<String> hosts(int partition) {
    return List.of();
  }

  /** Returns whether {@link #thinnedSplit} is much cheaper to read than {@link #split}. */
  default boolean canBeThinned() {
    return false;
  }

  /** Returns a fraction of a partition that is spread all over it, and the same for each. */
  default Split thinnedSplit(int dataset, int partition) {
    return split(dataset, partition);
  }
}
