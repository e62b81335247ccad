package io.weft;

import java.io.Serializable;

/**
 * Statistics of the numbers that are merged into it. Those that are undefined for so few are NaN.
 */
public final class StatCounter implements Serializable {
  private long count;
  private double sum;
  private double mean = Double.NaN;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  /** The sum of the squares of the numbers' distances from their mean. */
  private double squares;

  /** Creates the statistics of no numbers. */
  public StatCounter() {}

  /** Adds a number, and returns this counter. */
  public StatCounter merge(double value) {
    return merge(1, value, value, value, value, 0);
  }

  /** Adds the numbers of {@code other}, and returns this counter. */
  public StatCounter merge(StatCounter other) {
    return other.count == 0
        ? this
        : merge(other.count, other.sum, other.mean, other.min, other.max, other.squares);
  }

  /** Returns a counter of the same numbers. */
  public StatCounter copy() {
    return new StatCounter().merge(this);
  }

  /** Returns how many numbers there are. */
  public long count() {
    return count;
  }

  /** Returns the sum. */
  public double sum() {
    return sum;
  }

  /** Returns the least number, or infinity if there is none. */
  public double min() {
    return min;
  }

  /** Returns the greatest number, or minus infinity if there is none. */
  public double max() {
    return max;
  }

  /** Returns the mean. */
  public double mean() {
    return mean;
  }

  /** Returns the variance of the numbers as a whole population. */
  public double variance() {
    return squares / (double) count;
  }

  /** Returns {@link #variance}. */
  public double popVariance() {
    return variance();
  }

  /** Returns the variance of a population that the numbers are a sample of. */
  public double sampleVariance() {
    return count < 2 ? Double.NaN : squares / (double) (count - 1);
  }

  /** Returns the root of {@link #variance}. */
  public double stdev() {
    return Math.sqrt(variance());
  }

  /** Returns {@link #stdev}. */
  public double popStdev() {
    return stdev();
  }

  /** Returns the root of {@link #sampleVariance}. */
  public double sampleStdev() {
    return Math.sqrt(sampleVariance());
  }

  @Override
  public String toString() {
    return "(count: %s, mean: %s, stdev: %s, max: %s, min: %s)"
        .formatted(count, mean, stdev(), max, min);
  }

  private StatCounter merge(
      long more,
      double theirSum,
      double theirMean,
      double least,
      double greatest,
      double theirSquares) {
    if (count == 0) {
      mean = theirMean;
    }
    double gap = theirMean - mean;
    double share = (double) more / (double) (count + more);
    squares += theirSquares + gap * gap * share * (double) count;
    count += more;
    sum += theirSum;
    mean = Double.isFinite(gap) ? mean + gap * share : sum / (double) count;
    min = Math.min(min, least);
    max = Math.max(max, greatest);
    return this;
  }
}
