package io.weft.benchmarks.chains;

import java.util.EnumSet;
import java.util.List;

/** What chains may contain, and what is expected of them. */
enum Dialect {
  /** All that Weft offers and promises. */
  WEFT,

  /**
   * What Weft and Spark must agree on. This leaves out:
   *
   * <ul>
   *   <li>Operators that Spark lacks, and functions that reuse objects.
   *   <li>Arrays, which Spark compares by identity.
   *   <li>Doubles and mixed numbers. In places Spark compares with Scala's {@code ==}, for which 1
   *       is 1L, 0.0 is -0.0, and NaN is not NaN.
   *   <li>Null values, which Spark's Optional cannot hold. Null keys stay in.
   *   <li>The order of what shuffles, {@code coalesce} and reductions merge, which Spark leaves
   *       open.
   * </ul>
   */
  SPARK;

  List<Operator> operators() {
    return without(
        EnumSet.of(
            Operator.MAP_MULTI,
            Operator.TOP_BY_KEY,
            Operator.GROUP_SORTED,
            Operator.BROADCAST_JOIN,
            Operator.BROADCAST_LEFT_OUTER_JOIN,
            Operator.REUSE_OBJECTS),
        Operator.values());
  }

  List<Domain> domains() {
    return without(
        EnumSet.of(Domain.ARRAYS, Domain.DOUBLES, Domain.LOOKALIKES, Domain.ALL), Domain.values());
  }

  boolean hasNullValues() {
    return this == WEFT;
  }

  boolean mergesInOrder() {
    return this == WEFT;
  }

  private <E extends Enum<E>> List<E> without(EnumSet<E> weftOnly, E[] all) {
    return this == WEFT ? List.of(all) : List.copyOf(EnumSet.complementOf(weftOnly));
  }
}
