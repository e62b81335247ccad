package io.weft.plan;

import io.weft.function.Function;
import io.weft.function.Function2;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a key become one combiner.
 *
 * @param create starts a combiner from a value; null where a value is a combiner as it is
 */
public record Aggregator(
    @Nullable Function<?, ?> create, Function2<?, ?, ?> mergeValue, Function2<?, ?, ?> merge)
    implements Serializable {
  /** Returns the aggregator whose values and combiners are of one type. */
  public static Aggregator reducing(Function2<?, ?, ?> merge) {
    return new Aggregator(null, merge, merge);
  }

  /** Returns the aggregator whose values are the combiners of this one. */
  public Aggregator ofCombiners() {
    return reducing(merge);
  }
}
