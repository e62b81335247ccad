package io.weft;

import io.weft.codec.Copier;
import io.weft.codec.Erased;
import io.weft.function.Function2;
import io.weft.plan.CurrentTask;
import io.weft.plan.Tally;
import org.jspecify.annotations.Nullable;

/** An accumulator with the program's own arithmetic, which is given copies that it may keep. */
final class CustomAccumulator<T extends @Nullable Object, R> extends Accumulator<T, R> {
  private final Function2<R, T, R> add;
  private final Tally<R> tally;
  private transient @Nullable Copier copier;

  CustomAccumulator(
      @Nullable String name,
      R zero,
      Function2<R, T, R> add,
      Function2<R, R, R> merge,
      WeftContext context) {
    this.add = add;
    this.tally =
        new Tally<>(
            name, new Template<>(zero, context)::fresh, merge, context.engine().programLoader());
    this.copier = new Copier(context.newScope());
  }

  @Override
  public void add(T value) {
    tally.add(copyOf(value), add);
  }

  @Override
  public R value() {
    return copyOf(tally.total());
  }

  @Override
  Tally<?> tally() {
    return tally;
  }

  private synchronized <V extends @Nullable Object> V copyOf(V value) {
    if (copier == null) {
      copier = new Copier(CurrentTask.newScope());
    }
    return Erased.cast(copier.copy(value));
  }
}
