package io.weft;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Counts numbers by bucket. Each bucket holds its lower bound, and the last its upper one too. */
final class Histograms {
  private Histograms() {}

  static double[] evenBounds(StatCounter stats, int buckets) {
    if (buckets < 1) {
      throw new IllegalArgumentException("The number of buckets must be positive: " + buckets);
    }
    double span = stats.max() - stats.min();
    if (!Double.isFinite(span)) {
      throw new UnsupportedOperationException(
          "Even buckets need at least one number, and none that is infinite or NaN");
    }
    int count = span == 0 ? 1 : buckets;
    double[] bounds = new double[count + 1];
    Arrays.setAll(bounds, i -> i == count ? stats.max() : stats.min() + i * span / count);
    return bounds;
  }

  static long[] count(DoubleRdd numbers, double[] bounds) {
    if (bounds.length < 2
        || !IntStream.range(1, bounds.length).allMatch(i -> bounds[i - 1] <= bounds[i])) {
      throw new IllegalArgumentException(
          "Expected two or more bounds in order: " + Arrays.toString(bounds));
    }
    return numbers.aggregate(
        new long[bounds.length - 1],
        (counts, number) -> {
          if (number >= bounds[0] && number <= bounds[counts.length]) {
            counts[bucketOf(number, bounds)]++;
          }
          return counts;
        },
        (counts, others) -> {
          Arrays.setAll(counts, i -> counts[i] + others[i]);
          return counts;
        });
  }

  /** The JDK's binary search would put -0.0 below a bound of 0.0. */
  private static int bucketOf(double number, double[] bounds) {
    int low = 0;
    int high = bounds.length - 2;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (bounds[middle] <= number) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
