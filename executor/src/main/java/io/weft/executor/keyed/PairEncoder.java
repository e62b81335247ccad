package io.weft.executor.keyed;

import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.WeftException;
import io.weft.codec.Encoder;
import io.weft.codec.Scope;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.frame.Page;
import org.jspecify.annotations.Nullable;

/** Turns pairs into pages of rows. */
public final class PairEncoder {
  /** Small enough that a page is still in the nearest cache when it is read. */
  private static final int PAGE_BYTES = 8 << 10;

  private final Encoder encoder;
  private final boolean grouped;
  private int rows;

  /**
   * Creates an encoder.
   *
   * @param grouped whether keys will be compared for equality
   */
  PairEncoder(Scope scope, boolean grouped) {
    this.encoder = new Encoder(scope);
    this.grouped = grouped;
  }

  /** Returns the pairs of {@code records} as pages. */
  public static Pages pages(Records records, Scope scope, boolean grouped) {
    PairEncoder encoder = new PairEncoder(scope, grouped);
    return () -> {
      Object record = records.next();
      while (!Records.isEnd(record) && !encoder.add(record)) {
        record = records.next();
      }
      return encoder.take();
    };
  }

  static Pair<?, ?> asPair(@Nullable Object record) {
    if (record == null) {
      throw new WeftException(
          ErrorCode.UNSUPPORTED_RECORD, "A function returned null where a Pair was expected");
    }
    return (Pair<?, ?>) record;
  }

  static void writeRow(
      Encoder encoder, @Nullable Object key, @Nullable Object value, boolean grouped) {
    if (grouped) {
      encoder.writeKeyField(key);
    } else {
      encoder.writeField(key);
    }
    encoder.writeField(value);
  }

  /** Adds a pair, and returns whether it is time to {@link #take} the page. */
  boolean add(@Nullable Object record) {
    Pair<?, ?> pair = asPair(record);
    writeRow(encoder, pair.key(), pair.value(), grouped);
    rows++;
    return encoder.size() >= PAGE_BYTES;
  }

  /** Returns the rows that were added since the last call, or null if there are none. */
  @Nullable Page take() {
    Page page = rows == 0 ? null : new Page(encoder.bytes(), encoder.size(), rows);
    encoder.clear();
    rows = 0;
    return page;
  }
}
