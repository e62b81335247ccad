package io.weft;

import io.weft.function.Function;
import io.weft.plan.Node;
import java.util.Arrays;

/** A dataset of numbers, none of them null. Each statistic is one job; {@link #stats} gives all. */
public final class DoubleRdd extends Rdd<Double> {
  private DoubleRdd(WeftContext context, Node node) {
    super(context, node);
  }

  /** Returns the same dataset, with the operators for numbers. */
  public static DoubleRdd fromRdd(Rdd<Double> numbers) {
    return new DoubleRdd(numbers.context(), numbers.node());
  }

  /** Returns the count, sum, mean, variance and extremes. */
  public StatCounter stats() {
    return aggregate(new StatCounter(), StatCounter::merge, StatCounter::merge);
  }

  /** Returns the sum. */
  public Double sum() {
    return fold(0.0, Double::sum);
  }

  /** Returns the least number, in the order of {@link Double#compare}. */
  public Double min() {
    return min(Double::compare);
  }

  /** Returns the greatest number, in the order of {@link Double#compare}. */
  public Double max() {
    return max(Double::compare);
  }

  /** Returns {@link StatCounter#mean}. */
  public Double mean() {
    return stats().mean();
  }

  /** Returns {@link StatCounter#variance}. */
  public Double variance() {
    return stats().variance();
  }

  /** Returns {@link StatCounter#popVariance}. */
  public Double popVariance() {
    return stats().popVariance();
  }

  /** Returns {@link StatCounter#sampleVariance}. */
  public Double sampleVariance() {
    return stats().sampleVariance();
  }

  /** Returns {@link StatCounter#stdev}. */
  public Double stdev() {
    return stats().stdev();
  }

  /** Returns {@link StatCounter#popStdev}. */
  public Double popStdev() {
    return stats().popStdev();
  }

  /** Returns {@link StatCounter#sampleStdev}. */
  public Double sampleStdev() {
    return stats().sampleStdev();
  }

  /**
   * Returns the bounds of even buckets from the least number to the greatest, and their counts. If
   * all numbers are equal, there is one bucket.
   *
   * @throws UnsupportedOperationException if there is no number, or one that is not finite
   */
  public Pair<double[], long[]> histogram(int buckets) {
    double[] bounds = Histograms.evenBounds(stats(), buckets);
    return Pair.of(bounds, histogram(bounds));
  }

  /**
   * Counts the numbers from each bound up to the next. The last bucket holds its upper bound too.
   * NaN and numbers outside all buckets are left out.
   */
  public long[] histogram(double[] bounds) {
    return Histograms.count(this, bounds);
  }

  /** Like {@link #histogram(double[])}, whatever {@code evenBuckets} says. */
  public long[] histogram(Double[] bounds, boolean evenBuckets) {
    return histogram(Arrays.stream(bounds).mapToDouble(Double::doubleValue).toArray());
  }

  // The operators of Rdd that keep the type of the records

  @Override
  public DoubleRdd filter(Function<Double, Boolean> predicate) {
    return fromRdd(super.filter(predicate));
  }

  @Override
  public DoubleRdd distinct() {
    return fromRdd(super.distinct());
  }

  @Override
  public DoubleRdd distinct(int partitions) {
    return fromRdd(super.distinct(partitions));
  }

  @Override
  public DoubleRdd union(Rdd<Double> other) {
    return fromRdd(super.union(other));
  }

  @Override
  public DoubleRdd intersection(Rdd<Double> other) {
    return fromRdd(super.intersection(other));
  }

  @Override
  public DoubleRdd subtract(Rdd<Double> other) {
    return fromRdd(super.subtract(other));
  }

  @Override
  public DoubleRdd subtract(Rdd<Double> other, int partitions) {
    return fromRdd(super.subtract(other, partitions));
  }

  @Override
  public DoubleRdd subtract(Rdd<Double> other, Partitioner partitioner) {
    return fromRdd(super.subtract(other, partitioner));
  }

  @Override
  public DoubleRdd coalesce(int partitions) {
    return fromRdd(super.coalesce(partitions));
  }

  @Override
  public DoubleRdd coalesce(int partitions, boolean shuffle) {
    return fromRdd(super.coalesce(partitions, shuffle));
  }

  @Override
  public DoubleRdd repartition(int partitions) {
    return fromRdd(super.repartition(partitions));
  }

  @Override
  public DoubleRdd sample(boolean withReplacement, double fraction) {
    return fromRdd(super.sample(withReplacement, fraction));
  }

  @Override
  public DoubleRdd sample(boolean withReplacement, double fraction, long seed) {
    return fromRdd(super.sample(withReplacement, fraction, seed));
  }

  @Override
  public DoubleRdd cache() {
    return fromRdd(super.cache());
  }

  @Override
  public DoubleRdd persist(StorageLevel level) {
    return fromRdd(super.persist(level));
  }

  @Override
  public DoubleRdd unpersist() {
    return fromRdd(super.unpersist());
  }

  @Override
  public DoubleRdd unpersist(boolean blocking) {
    return fromRdd(super.unpersist(blocking));
  }

  @Override
  public DoubleRdd setName(String name) {
    return fromRdd(super.setName(name));
  }
}
