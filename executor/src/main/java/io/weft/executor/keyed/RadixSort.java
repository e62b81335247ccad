package io.weft.executor.keyed;

/** A stable sort of pointers by unsigned 64-bit prefixes, most significant bits first. */
final class RadixSort {
  /** Two thousand targets are what a core's cache can keep open for writing. */
  private static final int MAX_DIGIT_BITS = 11;

  private static final int MAX_INSERTION_SORT = 24;

  private final long[] prefixes;
  private final long[] pointers;
  private final long[] sparePrefixes;
  private final long[] sparePointers;

  RadixSort(long[] prefixes, long[] pointers) {
    this.prefixes = prefixes;
    this.pointers = pointers;
    this.sparePrefixes = new long[prefixes.length];
    this.sparePointers = new long[prefixes.length];
  }

  void sort(int from, int to) {
    if (to - from <= MAX_INSERTION_SORT) {
      insertionSort(from, to);
      return;
    }
    long differing = 0;
    for (int i = from; i < to; i++) {
      differing |= prefixes[i] ^ prefixes[from];
    }
    if (differing == 0) {
      return;
    }
    int bits = Math.min(MAX_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(Long.SIZE - Long.numberOfLeadingZeros(differing) - bits, 0);
    int start = from;
    for (int end : distribute(from, to, shift, (1 << bits) - 1)) {
      if (end - start > 1) {
        sort(start, end);
      }
      start = end;
    }
  }

  /** Orders a range by one digit, and returns where the entries of each digit end. */
  private int[] distribute(int from, int to, int shift, int mask) {
    int[] offsets = new int[mask + 1];
    for (int i = from; i < to; i++) {
      offsets[(int) (prefixes[i] >>> shift) & mask]++;
    }
    int offset = from;
    for (int digit = 0; digit <= mask; digit++) {
      int count = offsets[digit];
      offsets[digit] = offset;
      offset += count;
    }
    for (int i = from; i < to; i++) {
      int target = offsets[(int) (prefixes[i] >>> shift) & mask]++;
      sparePrefixes[target] = prefixes[i];
      sparePointers[target] = pointers[i];
    }
    System.arraycopy(sparePrefixes, from, prefixes, from, to - from);
    System.arraycopy(sparePointers, from, pointers, from, to - from);
    return offsets;
  }

  private void insertionSort(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long prefix = prefixes[i];
      long pointer = pointers[i];
      int at = i;
      for (; at > from && Long.compareUnsigned(prefixes[at - 1], prefix) > 0; at--) {
        prefixes[at] = prefixes[at - 1];
        pointers[at] = pointers[at - 1];
      }
      prefixes[at] = prefix;
      pointers[at] = pointer;
    }
  }
}
