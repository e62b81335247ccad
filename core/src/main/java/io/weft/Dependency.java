package io.weft;

/** How a dataset depends on one of its parents. */
public sealed interface Dependency {
  /** Returns the parent. */
  Rdd<?> rdd();

  /** Each partition reads only a few of the parent's, so both are computed in one stage. */
  record Narrow(Rdd<?> rdd) implements Dependency {}

  /** Each partition reads its keys from all of the parent's, which an earlier stage computes. */
  record Shuffle(Rdd<?> rdd, Partitioner partitioner) implements Dependency {}
}
