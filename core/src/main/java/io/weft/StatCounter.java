package io.weft;

import java.io.Serializable;

/**
 * Statistics of some numbers. Those that are undefined for so few are NaN.
 *
 * @param squaredDeviations the sum of the squares of the numbers' distances from their mean
 */
public record StatCounter(long count, double sum, double min, double max, double squaredDeviations)
    implements Serializable {
  static final StatCounter EMPTY = new StatCounter(0, 0, Double.NaN, Double.NaN, 0);

  /** Returns the statistics of these numbers and one more. */
  public StatCounter merge(double value) {
    return merge(new StatCounter(1, value, value, value, 0));
  }

  /** Returns the statistics of both sets of numbers. */
  public StatCounter merge(StatCounter other) {
    if (count == 0 || other.count == 0) {
      return count == 0 ? other : this;
    }
    double gap = other.mean() - mean();
    double weight = (double) count * (double) other.count / (double) (count + other.count);
    return new StatCounter(
        count + other.count,
        sum + other.sum,
        Math.min(min, other.min),
        Math.max(max, other.max),
        squaredDeviations + other.squaredDeviations + gap * gap * weight);
  }

  /** Returns the mean. */
  public double mean() {
    return sum / (double) count;
  }

  /** Returns the variance of the numbers as a whole population. */
  public double variance() {
    return squaredDeviations / (double) count;
  }

  /** Returns {@link #variance}. */
  public double popVariance() {
    return variance();
  }

  /** Returns the variance of a population that the numbers are a sample of. */
  public double sampleVariance() {
    return count < 2 ? Double.NaN : squaredDeviations / (double) (count - 1);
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
}
