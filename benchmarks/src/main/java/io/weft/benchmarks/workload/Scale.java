package io.weft.benchmarks.workload;

import java.math.BigDecimal;

/** A factor on the number of rows, distinct keys, tasks and jobs. */
public record Scale(double factor) {
  /** Up to here, every count of rows fits in an int. */
  private static final int LARGEST = 100;

  public Scale {
    if (!(factor > 0 && factor <= LARGEST)) {
      throw new IllegalArgumentException("the scale must be above 0 and at most " + LARGEST);
    }
  }

  /** Returns the count that stands for {@code fullSize}, which is at least 1. */
  public int of(int fullSize) {
    return Math.toIntExact(Math.max(1, Math.round(fullSize * factor)));
  }

  @Override
  public String toString() {
    return BigDecimal.valueOf(factor).stripTrailingZeros().toPlainString();
  }
}
