package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.Group;
import io.weft.codec.Scope;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Values that are read from disk on each walk. */
final class SpilledGroup extends Group {
  private final Scope scope;
  private final Supplier<Rows> rows;
  private final long count;

  SpilledGroup(Scope scope, Supplier<Rows> rows, long count) {
    this.scope = scope;
    this.rows = rows;
    this.count = count;
  }

  @Override
  public int size() {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  @Override
  public long heldBytes() {
    return 0;
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    Rows cursor = rows.get();
    Decoder decoder = new Decoder(scope);
    return new Iterator<>() {
      private boolean hasNext = cursor.advance();

      @Override
      public boolean hasNext() {
        return hasNext;
      }

      @Override
      public @Nullable Object next() {
        if (!hasNext) {
          throw new NoSuchElementException();
        }
        Object value = cursor.value(decoder);
        hasNext = cursor.advance();
        return value;
      }
    };
  }
}
