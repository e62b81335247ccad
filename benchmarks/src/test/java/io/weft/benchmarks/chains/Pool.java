package io.weft.benchmarks.chains;

import java.io.Serializable;
import java.util.SplittableRandom;

/**
 * The first {@code size} members of a domain.
 *
 * @param hot whether half of all picks give one member
 */
record Pool(Domain domain, int size, boolean nulls, boolean hot) implements Serializable {
  Object pick(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    if (nulls && random.nextInt(12) == 0) {
      return null;
    }
    return domain.member(hot && random.nextBoolean() ? 0 : random.nextInt(size), random);
  }
}
