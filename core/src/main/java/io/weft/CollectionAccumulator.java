package io.weft;

import io.weft.plan.Tally;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers copies of values, in the order of their datasets and partitions. They must fit in the
 * driver's memory. Get one from {@link WeftContext#collectionAccumulator()}.
 */
public final class CollectionAccumulator<T extends @Nullable Object>
    extends Accumulator<T, List<T>> {
  private final Accumulator<T, List<T>> list;

  CollectionAccumulator(@Nullable String name, WeftContext context) {
    this.list =
        new CustomAccumulator<>(
            name,
            new ArrayList<>(),
            (values, value) -> {
              values.add(value);
              return values;
            },
            (values, more) -> {
              values.addAll(more);
              return values;
            },
            context);
  }

  @Override
  public void add(T value) {
    list.add(value);
  }

  @Override
  public List<T> value() {
    return list.value();
  }

  @Override
  Tally<?> tally() {
    return list.tally();
  }
}
