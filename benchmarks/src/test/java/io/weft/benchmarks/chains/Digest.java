package io.weft.benchmarks.chains;

import java.io.Serializable;

/** A hash of some values. Merging is associative, and changes the digest that it is called on. */
final class Digest implements Serializable {
  private final long base;
  private long hash;
  private long scale = 1;

  /** Creates the digest of no values, to which their order will matter if {@code inOrder}. */
  Digest(boolean inOrder) {
    base = inOrder ? 1_000_003 : 1;
  }

  static long of(Iterable<?> values, boolean inOrder) {
    Digest digest = new Digest(inOrder);
    values.forEach(digest::add);
    return digest.value();
  }

  Digest add(Object value) {
    hash = hash * base + Values.hash(value);
    scale *= base;
    return this;
  }

  Digest merge(Digest later) {
    hash = hash * later.scale + later.hash;
    scale *= later.scale;
    return this;
  }

  long value() {
    return hash;
  }
}
