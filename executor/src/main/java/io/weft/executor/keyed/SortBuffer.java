package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.Fields;
import io.weft.codec.KeyPrefixes;
import io.weft.codec.KeyPrefixes.Kind;
import io.weft.executor.memory.HeapSize;
import io.weft.executor.memory.TaskMemory;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import io.weft.plan.KeyOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the rows that fit in memory, which stay where they are as bytes. A pointer is a page's
 * number above a row's offset. Numbers and strings in natural order are sorted by their prefixes,
 * and all other keys are decoded and compared.
 */
final class SortBuffer {
  /** A prefix and a pointer, each with a spare, and the room for the pointers to have doubled. */
  private static final int BYTES_PER_ROW = 5 * Long.BYTES;

  /** Pointers from {@code from} to {@code to}, whose keys agree in {@code skipped} chars. */
  private record Tie(int from, int to, int skipped) {}

  private record Decoded(@Nullable Object key, long pointer) {}

  private final TaskMemory memory;
  private final KeyOrder order;
  private final Decoder decoder;
  private final KeyPrefixes keyPrefixes;
  private byte[][] pages = new byte[1][];
  private int pageCount;
  private long[] pointers = {};
  private int size;
  private Kind kind;
  private long pageBytes;
  private long decodedKeyBytes;
  private int measuredRows;

  SortBuffer(Task task, KeyOrder order) {
    this.memory = task.memory();
    this.order = order;
    this.decoder = new Decoder(task.scope());
    this.keyPrefixes = new KeyPrefixes(task.scope());
    this.kind = order.comparator() == null ? Kind.NONE : Kind.OTHER;
  }

  void add(Page page) {
    byte[] bytes = memory.keep(page).bytes();
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
    }
    if (size + page.count() > pointers.length) {
      pointers = Arrays.copyOf(pointers, Math.max(2 * pointers.length, size + page.count()));
    }
    for (int row = 0; row < page.length(); row = Fields.end(bytes, Fields.end(bytes, row))) {
      pointers[size++] = (long) pageCount << Integer.SIZE | row;
      kind = kind.and(KeyPrefixes.kindOf(bytes, Fields.start(bytes, row)));
    }
    pages[pageCount++] = bytes;
    pageBytes += bytes.length;
    if (kind == Kind.OTHER) { // One key stands for all rows since the last one that was measured.
      long each = HeapSize.of(new Decoded(decoder.read(bytes, Fields.start(bytes, 0)), 0));
      decodedKeyBytes += each * (size - measuredRows);
      measuredRows = size;
    }
  }

  /** Returns the most memory that sorting will take. */
  long heldBytes() {
    return pageBytes + (long) BYTES_PER_ROW * size + decodedKeyBytes;
  }

  /** Returns the rows in order. Their pages are recycled when the cursor reaches its end. */
  Rows sort() {
    if (kind == Kind.OTHER) {
      sortDecoded();
    } else if (size > 0) {
      sortByPrefixes();
    }
    return new SortedRows();
  }

  private void sortDecoded() {
    Decoded[] entries = new Decoded[size];
    Arrays.setAll(entries, i -> new Decoded(decoder.read(page(i), keyStart(i)), pointers[i]));
    Arrays.sort(entries, (a, b) -> order.compare(a.key(), b.key()));
    for (int i = 0; i < size; i++) {
      pointers[i] = entries[i].pointer();
    }
  }

  private void sortByPrefixes() {
    long[] prefixes = new long[size];
    RadixSort radix = new RadixSort(prefixes, pointers);
    Deque<Tie> ties = new ArrayDeque<>(List.of(new Tie(0, size, 0)));
    while (!ties.isEmpty()) {
      Tie tie = ties.pop();
      boolean isLast = fillPrefixes(prefixes, tie);
      radix.sort(tie.from(), tie.to());
      if (!isLast) {
        pushTies(prefixes, tie, ties);
      }
    }
  }

  /** Sets the next prefixes of a tie's keys, and returns whether those settle their order. */
  private boolean fillPrefixes(long[] prefixes, Tie tie) {
    long flip = order.ascending() ? 0 : -1;
    boolean byLength = kind.isText() && haveAllEnded(tie);
    for (int i = tie.from(); i < tie.to(); i++) {
      prefixes[i] =
          flip
              ^ (byLength
                  ? keyPrefixes.length(page(i), keyStart(i))
                  : keyPrefixes.prefix(kind, page(i), keyStart(i), tie.skipped()));
    }
    return byLength || !kind.isText();
  }

  private boolean haveAllEnded(Tie tie) {
    for (int i = tie.from(); i < tie.to(); i++) {
      if (keyPrefixes.length(page(i), keyStart(i)) > tie.skipped()) {
        return false;
      }
    }
    return true;
  }

  private void pushTies(long[] prefixes, Tie sorted, Deque<Tie> ties) {
    int start = sorted.from();
    for (int i = start + 1; i <= sorted.to(); i++) {
      if (i == sorted.to() || prefixes[i] != prefixes[start]) {
        if (i - start > 1) {
          ties.push(new Tie(start, i, sorted.skipped() + kind.charsPerPrefix()));
        }
        start = i;
      }
    }
  }

  private byte[] page(int index) {
    return pages[(int) (pointers[index] >>> Integer.SIZE)];
  }

  private int keyStart(int index) {
    return Fields.start(page(index), (int) pointers[index]);
  }

  /**
   * Visits rows all over the memory, so it touches them a run ahead, with the misses overlapping.
   */
  private final class SortedRows extends Rows {
    private static final int PREFETCHED_ROWS = 32;
    private static final int PREFETCHED_LINES = 3;
    private static final int CACHE_LINE_BYTES = 64;

    private int next;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads of prefetch.
    private int prefetched;

    @Override
    boolean advance() {
      if (next == size) {
        while (pageCount > 0) {
          memory.recycle(pages[--pageCount]);
        }
        return false;
      }
      if (next % PREFETCHED_ROWS == 0) {
        prefetch();
      }
      bytes = page(next);
      row = (int) pointers[next++];
      return true;
    }

    private void prefetch() {
      int sum = 0;
      for (int i = next; i < Math.min(next + PREFETCHED_ROWS, size); i++) {
        byte[] page = page(i);
        for (int line = 0; line < PREFETCHED_LINES; line++) {
          sum += page[Math.min((int) pointers[i] + line * CACHE_LINE_BYTES, page.length - 1)];
        }
      }
      prefetched = sum;
    }
  }
}
