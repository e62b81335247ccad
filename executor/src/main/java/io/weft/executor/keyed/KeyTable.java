package io.weft.executor.keyed;

import io.weft.codec.Bytes;
import io.weft.codec.Decoder;
import io.weft.codec.EncodedKeys;
import io.weft.codec.Encoder;
import io.weft.codec.Scope;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0 in the order of their arrival. Aggregation, grouping and joins all
 * keep their values in arrays by that id.
 *
 * <p>A slot holds a key's hash above its id plus one. Each id has two words. A short canonical key
 * lies in them, with its length in the top byte. For any other they hold the offset of the key in
 * an arena, and its length under a top byte of {@link #IN_ARENA}.
 */
final class KeyTable {
  static final int ABSENT = -1;

  private static final int MAX_INLINE_BYTES = 2 * Long.BYTES - 1;
  private static final int LENGTH_SHIFT = Long.SIZE - Byte.SIZE;
  private static final long IN_ARENA = 0xFFL << LENGTH_SHIFT;

  /** Four slots and four words, since both arrays may have just doubled. */
  private static final int MAX_BYTES_PER_KEY = 8 * Long.BYTES;

  private final Decoder decoder;
  private final byte[] inlineKey = new byte[2 * Long.BYTES];
  private long[] slots = new long[16];
  private long[] words = new long[16];
  private final Encoder arena;
  private int size;

  // The rows of the batch at hand. An arena key's words are ones that match no entry.
  private final int[] hashes = new int[RowBatch.MAX_ROWS];
  private final long[] lows = new long[RowBatch.MAX_ROWS];
  private final long[] highs = new long[RowBatch.MAX_ROWS];
  private final long[] differences = new long[RowBatch.MAX_ROWS];
  private final int[] misses = new int[RowBatch.MAX_ROWS];

  KeyTable(Scope scope) {

    this.decoder = new Decoder(scope);
    this.arena = new Encoder(scope);
  }

  int size() {
    return size;
  }

  long heldBytes() {
    return (long) size * MAX_BYTES_PER_KEY + 2L * arena.size();
  }

  /**
   * Sets the ids of the batch's rows, and gives new keys the next ones in the order of the rows.
   */
  void insert(RowBatch batch) {
    int missed = probeFirstSlots(batch);
    for (int i = 0; i < missed; i++) {
      int row = misses[i];
      int slot = search(batch, row);
      batch.ids[row] = slots[slot] == 0 ? add(batch, row, slot) : idIn(slots[slot]);
    }
  }

  /** Sets the ids of the batch's rows, to {@link #ABSENT} for unknown keys. */
  void find(RowBatch batch) {
    int missed = probeFirstSlots(batch);
    for (int i = 0; i < missed; i++) {
      batch.ids[misses[i]] = idIn(slots[search(batch, misses[i])]);
    }
  }

  @Nullable Object key(int id) {
    return decoder.read(keyBytes(id), keyStart(id));
  }

  /** Returns an array that holds the key, until the next call. */
  byte[] keyBytes(int id) {
    if (isInArena(words[2 * id + 1])) {
      return arena.bytes();
    }
    Bytes.putLong(inlineKey, 0, words[2 * id]);
    Bytes.putLong(inlineKey, Long.BYTES, words[2 * id + 1]);
    return inlineKey;
  }

  int keyStart(int id) {
    return isInArena(words[2 * id + 1]) ? (int) words[2 * id] : 0;
  }

  int keyEnd(int id) {
    long high = words[2 * id + 1];
    return isInArena(high) ? (int) words[2 * id] + (int) high : (int) (high >>> LENGTH_SHIFT);
  }

  /**
   * Settles the rows whose key is inline and in its first slot, in loops with no branch that waits
   * for memory. Lists the others in {@link #misses}, and returns how many they are.
   */
  private int probeFirstSlots(RowBatch batch) {
    int rows = batch.size;
    int[] ids = batch.ids;
    for (int row = 0; row < rows; row++) {
      digest(batch.bytes, batch.keyStart(row), batch.keyEnd(row), row);
    }
    int mask = slots.length - 1;
    for (int row = 0; row < rows; row++) {
      int id = idIn(slots[hashes[row] & mask]);
      ids[row] = id & ~(id >> 31); // An empty slot leads to entry 0, which is then found to differ.
    }
    for (int row = 0; row < rows; row++) {
      int at = 2 * ids[row];
      differences[row] = (words[at] ^ lows[row]) | (words[at + 1] ^ highs[row]);
    }
    int missed = 0; // A loop of its own: a store whose address waits for memory holds up all loads.
    for (int row = 0; row < rows; row++) {
      misses[missed] = row;
      missed += oneUnlessZero(differences[row]);
    }
    return missed;
  }

  private void digest(byte[] bytes, int start, int end, int row) {
    int length = end - start;
    if (length <= MAX_INLINE_BYTES && !EncodedKeys.isLoose(bytes, start)) {
      int rest = length - Long.BYTES;
      int highLength = rest & ~(rest >> 31);
      long low = Bytes.getPartialLong(bytes, start, length - highLength);
      long high = Bytes.getPartialLong(bytes, start + Long.BYTES, highLength);
      lows[row] = low;
      highs[row] = high | (long) length << LENGTH_SHIFT;
      hashes[row] = (int) Bytes.mix(Bytes.mix(Bytes.mix(0, low), high), 0);
    } else {
      lows[row] = -1;
      highs[row] = IN_ARENA;
      hashes[row] = (int) EncodedKeys.hash(bytes, start, end);
    }
  }

  /** Returns the slot of the row's key, or the empty one where it belongs. */
  private int search(RowBatch batch, int row) {
    int mask = slots.length - 1;
    int hash = hashes[row];
    for (int slot = hash & mask; ; slot = (slot + 1) & mask) {
      long entry = slots[slot];
      if (entry == 0 || (hashIn(entry) == hash && matches(idIn(entry), batch, row))) {
        return slot;
      }
    }
  }

  private boolean matches(int id, RowBatch batch, int row) {
    if (!isInArena(highs[row])) {
      return words[2 * id] == lows[row] && words[2 * id + 1] == highs[row];
    }
    return isInArena(words[2 * id + 1])
        && EncodedKeys.equal(
            decoder,
            arena.bytes(),
            keyStart(id),
            keyEnd(id),
            batch.bytes,
            batch.keyStart(row),
            batch.keyEnd(row));
  }

  private int add(RowBatch batch, int row, int slot) {
    int id = size++;
    if (2 * id == words.length) {
      words = Arrays.copyOf(words, 2 * words.length);
    }
    if (isInArena(highs[row])) {
      words[2 * id] = arena.size();
      words[2 * id + 1] = IN_ARENA | (batch.keyEnd(row) - batch.keyStart(row));
      arena.writeBytes(batch.bytes, batch.keyStart(row), batch.keyEnd(row));
    } else {
      words[2 * id] = lows[row];
      words[2 * id + 1] = highs[row];
    }
    slots[slot] = (long) hashes[row] << Integer.SIZE | size;
    if (2 * size > slots.length) {
      doubleSlots();
    }
    return id;
  }

  private void doubleSlots() {
    long[] larger = new long[2 * slots.length];
    int mask = larger.length - 1;
    int taken = 0;
    for (long entry : slots) { // Half are empty, so a branch on that could not be predicted.
      slots[taken] = entry;
      taken += oneUnlessZero(entry);
    }
    for (int i = 0; i < taken; i++) {
      int slot = hashIn(slots[i]) & mask;
      while (larger[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      larger[slot] = slots[i];
    }
    slots = larger;
  }

  private static int oneUnlessZero(long word) {
    return (int) ((word | -word) >>> 63);
  }

  private static int idIn(long slot) {
    return (int) slot - 1;
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static boolean isInArena(long high) {
    return high < 0;
  }
}
