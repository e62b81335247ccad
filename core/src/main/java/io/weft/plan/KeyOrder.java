package io.weft.plan;

import io.weft.ErrorCode;
import io.weft.WeftException;
import io.weft.codec.Erased;
import java.io.Serializable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An order of keys.
 *
 * @param comparator null for the natural order, in which a null key is the least
 */
public record KeyOrder(@Nullable Comparator<?> comparator, boolean ascending)
    implements Comparator<@Nullable Object>, Serializable {
  @Override
  public int compare(@Nullable Object a, @Nullable Object b) {
    return ascending ? compareAscending(a, b) : compareAscending(b, a);
  }

  private int compareAscending(@Nullable Object a, @Nullable Object b) {
    if (comparator != null) {
      return comparator.compare(Erased.cast(a), Erased.cast(b));
    } else if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    } else if (a instanceof String first && b instanceof String second) {
      return first.compareTo(second); // Spares the most common key an interface call.
    } else if (a instanceof Comparable<?> comparable) {
      return comparable.compareTo(Erased.cast(b));
    }
    throw new WeftException(
        ErrorCode.UNSUPPORTED_KEY,
        a.getClass().getName() + " is not Comparable. Pass a comparator to sort by it.");
  }
}
