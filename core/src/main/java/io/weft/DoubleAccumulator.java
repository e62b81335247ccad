package io.weft;

import io.weft.plan.Tally;
import org.jspecify.annotations.Nullable;

/**
 * Sums and counts numbers, in an order that does not depend on which task ends first. Get one from
 * {@link WeftContext#doubleAccumulator()}.
 */
public final class DoubleAccumulator extends Accumulator<Double, Double> {
  private final Tally<StatCounter> tally;

  DoubleAccumulator(@Nullable String name, ClassLoader loader) {
    this.tally = new Tally<>(name, StatCounter::new, StatCounter::merge, loader);
  }

  /** Adds {@code value}, in a task or in the program. */
  public void add(double value) {
    tally.add(value, (sum, number) -> sum.merge(number));
  }

  @Override
  public void add(Double value) {
    add(value.doubleValue());
  }

  @Override
  public Double value() {
    return sum();
  }

  /** Returns the sum of what was added. */
  public double sum() {
    return tally.total().sum();
  }

  /** Returns how many numbers were added. */
  public long count() {
    return tally.total().count();
  }

  /** Returns the mean of what was added, or NaN if nothing was. */
  public double avg() {
    return tally.total().mean();
  }

  @Override
  Tally<?> tally() {
    return tally;
  }
}
