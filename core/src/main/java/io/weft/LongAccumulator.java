package io.weft;

import io.weft.plan.Tally;
import org.jspecify.annotations.Nullable;

/** Sums and counts whole numbers. Get one from {@link WeftContext#longAccumulator()}. */
public final class LongAccumulator extends Accumulator<Long, Long> {
  private record Sum(long sum, long count) {
    Sum plus(long value) {
      return new Sum(sum + value, count + 1);
    }

    Sum and(Sum other) {
      return new Sum(sum + other.sum, count + other.count);
    }
  }

  private final Tally<Sum> tally;

  LongAccumulator(@Nullable String name, ClassLoader loader) {
    this.tally = new Tally<>(name, () -> new Sum(0, 0), Sum::and, loader);
  }

  /** Adds {@code value}, in a task or in the program. */
  public void add(long value) {
    tally.add(value, Sum::plus);
  }

  @Override
  public void add(Long value) {
    add(value.longValue());
  }

  @Override
  public Long value() {
    return sum();
  }

  /** Returns the sum of what was added. */
  public long sum() {
    return tally.total().sum();
  }

  /** Returns how many numbers were added. */
  public long count() {
    return tally.total().count();
  }

  /** Returns the mean of what was added, or NaN if nothing was. */
  public double avg() {
    Sum total = tally.total();
    return (double) total.sum() / total.count();
  }

  @Override
  Tally<?> tally() {
    return tally;
  }
}
