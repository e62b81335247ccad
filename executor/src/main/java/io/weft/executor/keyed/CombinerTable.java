package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.Erased;
import io.weft.codec.Scope;
import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.PartitionedWriter;
import io.weft.executor.task.Task;
import io.weft.executor.task.UserFailure;
import io.weft.frame.Page;
import io.weft.frame.RecordWriter;
import io.weft.function.Function;
import io.weft.function.Function2;
import io.weft.plan.Aggregator;
import java.util.function.IntUnaryOperator;

/**
 * Merges rows into one combiner for each key. Values are decoded for each call, so the program's
 * functions may keep or change them.
 */
final class CombinerTable {
  private final Scope scope;
  private final Aggregator aggregator;
  private final String site;
  private final Budget budget;
  private final Decoder decoder;
  private final RowBatch batch = new RowBatch();
  private KeyTable keys;
  private Combiners combiners = new Combiners();
  private long rows;
  private long heldBytes;

  CombinerTable(Task task, Aggregator aggregator, String site) {
    this.scope = task.scope();
    this.aggregator = aggregator;
    this.site = site;
    this.budget = task.memory().newBudget();
    this.decoder = new Decoder(scope);
    this.keys = new KeyTable(scope);
  }

  /** Adds the rows of a page, and calls {@code whenFull} each time that they exceed the budget. */
  void add(Page page, Runnable whenFull) {
    batch.open(page);
    while (batch.advance(rowsThatFit())) {
      keys.insert(batch);
      combiners.prefetch(batch);
      try {
        merge();
      } catch (Exception e) {
        throw new UserFailure(site, "", e);
      }
      rows += batch.size;
      heldBytes = keys.heldBytes() + combiners.heldBytes();
      if (!budget.hold(heldBytes) && size() > 1) { // A single combiner cannot be spilled in parts.
        whenFull.run();
      }
    }
  }

  /** Returns the number of keys. */
  int size() {
    return keys.size();
  }

  /** Returns how many rows the keys came from. */
  long rows() {
    return rows;
  }

  KeyTable keys() {
    return keys;
  }

  /** Writes each key and its combiner to the partition that its id maps to, and starts afresh. */
  void moveTo(PartitionedWriter out, IntUnaryOperator partitionOfId) {
    for (int id = 0; id < size(); id++) {
      RecordWriter writer = out.beginRow(partitionOfId.applyAsInt(id));
      writer.encoder().writeField(keys.keyBytes(id), keys.keyStart(id), keys.keyEnd(id));
      writer.encoder().writeField(combiners.get(id));
      out.endRow(writer);
    }
    clear();
  }

  /** Returns the pairs of key and combiner, in the order in which the keys came. */
  Records pairs() {
    return Records.indexed(size(), id -> Erased.pair(keys.key(id), combiners.get(id)))
        .atEnd(this::clear);
  }

  private void clear() {
    keys = new KeyTable(scope);
    combiners = new Combiners();
    rows = 0;
    heldBytes = 0;
    budget.release();
  }

  private void merge() throws Exception {
    Function<?, ?> create = aggregator.create();
    Function2<?, ?, ?> mergeValue = aggregator.mergeValue();
    for (int row = 0; row < batch.size; row++) {
      int id = batch.ids[row];
      Object value = decoder.read(batch.bytes, batch.valueStart(row));
      if (id < combiners.size()) {
        combiners.set(id, mergeValue.call(Erased.cast(combiners.get(id)), Erased.cast(value)));
      } else {
        combiners.add(create == null ? value : create.call(Erased.cast(value)));
      }
    }
  }

  /** Keeps batches short while combiners might be so large that a full one would burst the heap. */
  private int rowsThatFit() {
    if (rows == 0 || size() == 1) {
      return (int) Math.min(rows + 1, RowBatch.MAX_ROWS);
    }
    long bytesPerRow = heldBytes / rows + 1;
    return (int) Math.min(Math.min(rows, budget.limit() / 8 / bytesPerRow + 1), RowBatch.MAX_ROWS);
  }
}
