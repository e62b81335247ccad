package io.weft.executor.keyed;

import static java.util.Objects.requireNonNull;

import io.weft.codec.Group;
import io.weft.codec.Scope;
import io.weft.executor.storage.Pages;
import io.weft.frame.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The values of one input, laid out key after key. Pages are first {@linkplain #index indexed} and
 * then {@linkplain #gather gathered}, which is a counting sort of their values' bytes.
 */
final class GroupedValues {
  private static final int COUNT = 0;

  /** First the size of a key's values, and after gathering the offset at which they end. */
  private static final int END = 1;

  private static final int INTS_PER_KEY = 2;

  private final Scope scope;
  private final KeyTable keys;
  private final RowBatch batch = new RowBatch();
  private final List<int[]> idsOfPages = new ArrayList<>();
  private int[] ranges = new int[INTS_PER_KEY];
  private byte[] values = {};
  private long rows;
  private long valueBytes;

  GroupedValues(Scope scope, KeyTable keys) {
    this.scope = scope;
    this.keys = keys;
  }

  /** Adds the keys of a page to the table, and notes where its values will go. */
  void index(Page page) {
    int[] ids = new int[page.count()];
    int indexed = 0;
    batch.open(page);
    while (batch.advance(RowBatch.MAX_ROWS)) {
      keys.insert(batch);
      coverAllKeys();
      for (int row = 0; row < batch.size; row++) {
        int at = INTS_PER_KEY * batch.ids[row];
        int length = batch.valueEnd(row) - batch.valueStart(row);
        ranges[at + COUNT]++;
        ranges[at + END] += length;
        valueBytes += length;
      }
      System.arraycopy(batch.ids, 0, ids, indexed, batch.size);
      indexed += batch.size;
    }
    idsOfPages.add(ids);
    rows += page.count();
  }

  /** Returns the most memory that this needs, apart from the pages and the keys. */
  long heldBytes() {
    return valueBytes + Integer.BYTES * (rows + ranges.length);
  }

  /** Copies the values out of the pages that were indexed, which must come in the same order. */
  void gather(Pages pages) {
    coverAllKeys();
    int offset = 0;
    for (int at = END; at < ranges.length; at += INTS_PER_KEY) {
      int length = ranges[at];
      ranges[at] = offset;
      offset += length;
    }
    values = new byte[offset];
    int[] targets = new int[RowBatch.MAX_ROWS];
    for (int[] ids : idsOfPages) {
      batch.open(requireNonNull(pages.next()));
      for (int first = 0; batch.advance(RowBatch.MAX_ROWS); first += batch.size) {
        gatherBatch(ids, first, targets);
      }
    }
    idsOfPages.clear();
  }

  int count(int id) {
    return ranges[INTS_PER_KEY * id + COUNT];
  }

  /** Returns the array in which the values of {@code id} begin at {@link #start}. */
  byte[] values() {
    return values;
  }

  int start(int id) {
    return id == 0 ? 0 : end(id - 1);
  }

  Group group(int id) {
    return Group.of(scope, values, start(id), end(id), count(id));
  }

  private int end(int id) {
    return ranges[INTS_PER_KEY * id + END];
  }

  /** Two loops, so that no copy has to wait for the cache miss of finding its target. */
  private void gatherBatch(int[] ids, int first, int[] targets) {
    for (int row = 0; row < batch.size; row++) {
      int at = INTS_PER_KEY * ids[first + row] + END;
      targets[row] = ranges[at];
      ranges[at] += batch.valueEnd(row) - batch.valueStart(row);
    }
    for (int row = 0; row < batch.size; row++) {
      int start = batch.valueStart(row);
      System.arraycopy(batch.bytes, start, values, targets[row], batch.valueEnd(row) - start);
    }
  }

  private void coverAllKeys() {
    if (ranges.length < INTS_PER_KEY * keys.size()) {
      ranges = Arrays.copyOf(ranges, Math.max(2 * ranges.length, INTS_PER_KEY * keys.size()));
    }
  }
}
