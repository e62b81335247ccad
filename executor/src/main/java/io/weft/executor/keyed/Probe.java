package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Streams one side of a join past the other's table. Each record is decoded afresh. */
final class Probe implements Records {
  private final Task task;
  private final KeyTable keys;
  private final GroupedValues built;
  private final Pages pages;
  private final int side;
  private final boolean keepsUnmatched;
  private final Decoder streamedValues;
  private final Decoder builtValues;
  private final RowBatch batch = new RowBatch();
  private final int[] counts = new int[RowBatch.MAX_ROWS];
  private final int[] starts = new int[RowBatch.MAX_ROWS];
  private @Nullable BitSet matched;
  private int row;
  private int matchesLeft;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads that prefetch.
  private int prefetched;

  /**
   * Creates a probe.
   *
   * @param side which input of the join {@code pages} is
   * @param keepsUnmatched whether its rows with no match are given too
   */
  Probe(
      Task task,
      KeyTable keys,
      GroupedValues built,
      Pages pages,
      int side,
      boolean keepsUnmatched) {
    this.task = task;
    this.keys = keys;
    this.built = built;
    this.pages = pages;
    this.side = side;
    this.keepsUnmatched = keepsUnmatched;
    this.streamedValues = new Decoder(task.scope());
    this.builtValues = new Decoder(task.scope());
  }

  /** Returns these records, followed by those of the table that nothing matched. */
  Records thenUnmatched() {
    BitSet found = new BitSet(keys.size());
    matched = found;
    return Records.concat(
        1 + keys.size(), part -> part == 0 ? this : unmatched(part - 1, found.get(part - 1)));
  }

  @Override
  public @Nullable Object next() {
    while (matchesLeft == 0) {
      if (++row >= batch.size && !lookUpNextBatch()) {
        return END;
      }
      matchesLeft = counts[row];
      builtValues.moveTo(built.values(), starts[row]);
      if (matchesLeft == 0 && keepsUnmatched) {
        return joinedWith(null);
      }
    }
    matchesLeft--;
    return joinedWith(builtValues.read());
  }

  private Object joinedWith(@Nullable Object other) {
    Object key = streamedValues.read(batch.bytes, batch.keyStart(row));
    return Join.joined(key, side, streamedValues.read(batch.bytes, batch.valueStart(row)), other);
  }

  private boolean lookUpNextBatch() {
    task.checkAlive();
    row = 0;
    while (!batch.advance(RowBatch.MAX_ROWS)) {
      Page page = pages.next();
      if (page == null) {
        return false;
      }
      batch.open(page);
    }
    keys.find(batch);
    for (int i = 0; i < batch.size; i++) {
      int id = batch.ids[i];
      counts[i] = id == KeyTable.ABSENT ? 0 : built.count(id);
      starts[i] = id == KeyTable.ABSENT ? 0 : built.start(id);
      if (matched != null && id != KeyTable.ABSENT) {
        matched.set(id);
      }
    }
    prefetchValues();
    return true;
  }

  private void prefetchValues() {
    byte[] values = built.values();
    int sum = 0;
    for (int i = 0; i < batch.size && values.length > 0; i++) {
      sum += values[starts[i]];
    }
    prefetched = sum;
  }

  private Records unmatched(int id, boolean wasMatched) {
    builtValues.moveTo(built.values(), built.start(id));
    return Records.indexed(
        wasMatched ? 0 : built.count(id),
        unused -> Join.joined(keys.key(id), Join.opposite(side), builtValues.read(), null));
  }
}
