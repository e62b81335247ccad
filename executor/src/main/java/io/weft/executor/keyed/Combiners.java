package io.weft.executor.keyed;

import io.weft.executor.memory.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of combiners. While all are of one number class, they are kept unboxed. */
final class Combiners {
  private enum Form {
    LONGS,
    INTS,
    DOUBLES,
    OBJECTS
  }

  /** How many combiners are walked to estimate the size of all. */
  private static final int SAMPLES = 64;

  private Form form = Form.LONGS;
  private int size;

  /** The bits of each number or, for objects, how many values each has taken in. */
  private long[] numbers = new long[8];

  private @Nullable Object[] objects = {};
  private long updates;
  private long measuredAtUpdates;
  private long measuredBytes;

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the loads of prefetch.
  private long prefetched;

  int size() {
    return size;
  }

  /** Loads a batch's combiners into the processor's cache, all at once. */
  void prefetch(RowBatch batch) {
    long sum = 0;
    int mask = numbers.length - 1; // Ids beyond the array are of keys that have no combiner yet.
    for (int row = 0; row < batch.size; row++) {
      sum += numbers[batch.ids[row] & mask];
    }
    for (int row = 0; form == Form.OBJECTS && row < batch.size; row++) {
      sum += objects[batch.ids[row] & mask] instanceof Long ? 1 : 0; // Reads the object's header.
    }
    prefetched = sum;
  }

  @Nullable Object get(int id) {
    if (form == Form.LONGS) {
      return numbers[id];
    } else if (form == Form.DOUBLES) {
      return Double.longBitsToDouble(numbers[id]);
    } else if (form == Form.INTS) {
      return (int) numbers[id];
    }
    return objects[id];
  }

  void add(@Nullable Object combiner) {
    if (size == 0) {
      form = formOf(combiner);
    }
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    if (form == Form.OBJECTS && objects.length < numbers.length) {
      objects = Arrays.copyOf(objects, numbers.length);
    }
    set(size++, combiner);
  }

  void set(int id, @Nullable Object combiner) {
    if (form == Form.LONGS && combiner instanceof Long number) {
      numbers[id] = number;
    } else if (form == Form.DOUBLES && combiner instanceof Double number) {
      numbers[id] = Double.doubleToRawLongBits(number);
    } else if (form == Form.INTS && combiner instanceof Integer number) {
      numbers[id] = number;
    } else {
      setObject(id, combiner);
    }
  }

  /**
   * Returns the memory of the combiners. Objects are measured now and then, and grow in between.
   */
  long heldBytes() {
    long arrays = 2L * size * (Long.BYTES + (form == Form.OBJECTS ? Integer.BYTES : 0));
    if (updates == 0) {
      return arrays;
    }
    if (updates > measuredAtUpdates + measuredAtUpdates / 4) {
      measuredBytes = measure();
      measuredAtUpdates = updates;
    }
    return arrays + (long) ((double) measuredBytes / measuredAtUpdates * updates);
  }

  @SuppressWarnings("ReferenceEquality")
  private void setObject(int id, @Nullable Object combiner) {
    if (form != Form.OBJECTS) {
      box();
    }
    if (objects[id] != combiner) { // Spares the collector's write barrier.
      objects[id] = combiner;
    }
    numbers[id]++;
    updates++;
  }

  private void box() {
    objects = new Object[numbers.length];
    for (int id = 0; id < size; id++) {
      objects[id] = get(id);
      numbers[id] = 1;
    }
    updates = size;
    form = Form.OBJECTS;
  }

  /**
   * Walks a systematic sample in which a combiner's chance grows with its updates, so that a few
   * hot keys with huge combiners are not missed, and weighs each by the inverse of that chance.
   */
  private long measure() {
    double meanUpdates = (double) updates / size;
    double stride = 2.0 * updates / SAMPLES;
    double untilSample = stride / 2;
    double total = 0;
    for (int id = 0; id < size; id++) {
      double chance = (double) numbers[id] + meanUpdates;
      untilSample -= chance;
      if (untilSample <= 0) {
        total += (double) HeapSize.of(objects[id]) * Math.max(stride / chance, 1);
        untilSample = stride + untilSample % stride;
      }
    }
    return (long) total;
  }

  private static Form formOf(@Nullable Object combiner) {
    if (combiner instanceof Long) {
      return Form.LONGS;
    } else if (combiner instanceof Double) {
      return Form.DOUBLES;
    }
    return combiner instanceof Integer ? Form.INTS : Form.OBJECTS;
  }
}
