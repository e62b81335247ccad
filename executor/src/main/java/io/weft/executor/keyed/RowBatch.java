package io.weft.executor.keyed;

import io.weft.codec.Fields;
import io.weft.frame.Page;

/**
 * A window over the rows of a page. Tables look up a whole batch in passes, so that the cache
 * misses of its rows overlap.
 */
final class RowBatch {
  static final int MAX_ROWS = 256;

  /** Row {@code i} runs from {@code rowStarts[i]} to {@code rowStarts[i + 1]}. */
  private final int[] rowStarts = new int[MAX_ROWS + 1];

  private final int[] keyEnds = new int[MAX_ROWS];

  /** What the last lookup found for each row. */
  final int[] ids = new int[MAX_ROWS];

  byte[] bytes = {};
  int size;
  private int remaining;

  /** Moves to before the first row of {@code page}. */
  void open(Page page) {
    bytes = page.bytes();
    remaining = page.count();
    size = 0;
    rowStarts[0] = 0;
  }

  /** Moves on to the next rows, at most {@code limit}, or returns false at the end of the page. */
  boolean advance(int limit) {
    byte[] page = bytes;
    int at = rowStarts[size];
    int rows = Math.min(limit, remaining);
    for (int i = 0; i < rows; i++) {
      rowStarts[i] = at;
      int keyEnd = Fields.end(page, at);
      keyEnds[i] = keyEnd;
      at = Fields.end(page, keyEnd);
    }
    rowStarts[rows] = at;
    size = rows;
    remaining -= rows;
    return rows > 0;
  }

  int keyStart(int row) {
    return Fields.start(bytes, rowStarts[row]);
  }

  int keyEnd(int row) {
    return keyEnds[row];
  }

  int valueStart(int row) {
    return Fields.start(bytes, keyEnds[row]);
  }

  int valueEnd(int row) {
    return rowStarts[row + 1];
  }
}
