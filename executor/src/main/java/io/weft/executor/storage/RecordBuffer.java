package io.weft.executor.storage;

import io.weft.codec.Encoder;
import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import io.weft.frame.RecordWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records that can be read again and again: in memory as far as a budget allows, then on disk. */
public final class RecordBuffer implements Records.Sink {
  private static final int PAGE_BYTES = 32 << 10;

  private final Task task;
  private final Budget budget;
  private final Encoder open;
  private final List<Page> pages = new ArrayList<>();
  private int openRecords;
  private long heldBytes;
  private @Nullable Spill spill;

  public RecordBuffer(Task task, Budget budget) {
    this.task = task;
    this.budget = budget;
    this.open = new Encoder(task.scope());
  }

  @Override
  public void accept(@Nullable Object record) {
    if (spill != null) {
      RecordWriter row = spill.writer().beginRow(0);
      row.encoder().write(record);
      spill.writer().endRow(row);
      return;
    }
    open.write(record);
    openRecords++;
    if (open.size() >= PAGE_BYTES) {
      closePage();
      spill = budget.hold(heldBytes) ? null : new Spill(task, 1);
    }
  }

  /** Ends the writing. */
  public void finish() {
    closePage();
    if (spill != null) {
      spill.finish();
    }
  }

  /** Returns fresh copies of the records. */
  public Records read() {
    Iterator<Page> held = pages.iterator();
    Pages spilled = spill == null ? () -> null : spill.read(0);
    return new PageRecords(() -> held.hasNext() ? held.next() : spilled.next(), task.scope());
  }

  /** Drops the records, so that the buffer can be filled again. */
  public void clear() {
    pages.clear();
    heldBytes = 0;
    budget.hold(0);
    if (spill != null) {
      spill.delete();
      spill = null;
    }
  }

  private void closePage() {
    if (openRecords > 0) {
      pages.add(new Page(open.bytes(), open.size(), openRecords).copy());
      heldBytes += open.size();
      openRecords = 0;
      open.clear();
    }
  }
}
