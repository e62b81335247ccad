package io.weft.benchmarks.chains;

import java.util.Comparator;

/** An order of keys or values. */
enum Ordering implements Comparator<Object> {
  /** That of {@code compareTo}, with null first. Weft is given no comparator for it. */
  NATURAL,
  BY_TEXT,
  /** Ties most values that differ, which shows whether a sort is stable. */
  COARSE;

  @Override
  @SuppressWarnings("unchecked") // Only comparable domains are put in their natural order.
  public int compare(Object a, Object b) {
    return switch (this) {
      case NATURAL ->
          (a == null || b == null)
              ? Boolean.compare(a != null, b != null)
              : ((Comparable<Object>) a).compareTo(b);
      case BY_TEXT -> Values.text(a).compareTo(Values.text(b));
      case COARSE -> Long.compare(Values.hash(a) & 7, Values.hash(b) & 7);
    };
  }

  Comparator<Object> directed(boolean ascending) {
    return ascending ? this : reversed();
  }
}
