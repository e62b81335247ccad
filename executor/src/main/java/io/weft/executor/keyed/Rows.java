package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.Erased;
import io.weft.codec.Fields;
import io.weft.codec.Scope;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.frame.Page;
import org.jspecify.annotations.Nullable;

/** A cursor over rows. */
public abstract class Rows {
  /** The array and the offset of the current row. */
  byte[] bytes = {};

  int row;

  /** Returns a cursor over the rows of {@code pages}. */
  public static Rows of(Pages pages) {
    return new Rows() {
      private int remaining;

      @Override
      boolean advance() {
        if (remaining > 0) {
          row = end();
        } else {
          Page page = pages.next();
          if (page == null) {
            return false;
          }
          bytes = page.bytes();
          row = 0;
          remaining = page.count();
        }
        remaining--;
        return true;
      }
    };
  }

  /** Moves to the next row, or returns false from the end on. */
  abstract boolean advance();

  /** Returns the remaining rows as pairs. */
  public final Records pairs(Scope scope) {
    Decoder decoder = new Decoder(scope);
    return () -> advance() ? Erased.pair(key(decoder), value(decoder)) : Records.END;
  }

  final int keyStart() {
    return Fields.start(bytes, row);
  }

  final int keyEnd() {
    return Fields.end(bytes, row);
  }

  final int end() {
    return Fields.end(bytes, keyEnd());
  }

  final @Nullable Object key(Decoder decoder) {
    return decoder.read(bytes, keyStart());
  }

  final @Nullable Object value(Decoder decoder) {
    return decoder.read(bytes, Fields.start(bytes, keyEnd()));
  }
}
