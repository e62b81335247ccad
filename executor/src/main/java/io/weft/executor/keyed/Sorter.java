package io.weft.executor.keyed;

import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.storage.Spill;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import io.weft.frame.RecordWriter;
import io.weft.plan.KeyOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A stable sort of any number of rows: runs that fill the budget are spilled, and then merged. */
public final class Sorter {
  private static final int MAX_MERGED_RUNS = 128;

  private final Task task;
  private final KeyOrder order;
  private final Budget budget;
  private SortBuffer buffer;
  private List<Spill> runs = new ArrayList<>();

  private Sorter(Task task, KeyOrder order) {
    this.task = task;
    this.order = order;
    this.budget = task.memory().newBudget();
    this.buffer = new SortBuffer(task, order);
  }

  public static Records sort(Task task, Pages input, KeyOrder order) {
    Sorter sorter = new Sorter(task, order);
    input.drainTo(sorter::add);
    return sorter.sorted().pairs(task.scope()).atEnd(sorter::release);
  }

  private void add(Page page) {
    buffer.add(page);
    if (!budget.hold(buffer.heldBytes())) {
      runs.add(spill(takeBuffer()));
    }
  }

  private Rows sorted() {
    if (runs.isEmpty()) {
      return takeBuffer();
    }
    // Each open run takes a frame as it is stored and once more as it is read.
    long affordable = budget.limit() / (4L * RecordWriter.FRAME_BYTES);
    int fanIn = (int) Math.max(Math.min(affordable, MAX_MERGED_RUNS), 4);
    if (runs.size() > fanIn / 2) { // Few runs leave room for the last to stay in memory.
      runs.add(spill(takeBuffer()));
    }
    while (runs.size() > fanIn) {
      runs = mergeInGroups(fanIn);
    }
    return merge(Stream.concat(open(runs), Stream.of(takeBuffer())));
  }

  private List<Spill> mergeInGroups(int fanIn) {
    List<Spill> merged = new ArrayList<>();
    for (int first = 0; first < runs.size(); first += fanIn) {
      List<Spill> group = runs.subList(first, Math.min(first + fanIn, runs.size()));
      merged.add(spill(merge(open(group))));
      group.forEach(Spill::delete);
    }
    return merged;
  }

  private Rows takeBuffer() {
    Rows sorted = buffer.sort();
    buffer = new SortBuffer(task, order);
    return sorted;
  }

  private static Stream<Rows> open(List<Spill> runs) {
    return runs.stream().map(run -> Rows.of(run.read(0)));
  }

  private Rows merge(Stream<Rows> inputs) {
    return new MergedRows(inputs.toList(), order, task.scope());
  }

  private Spill spill(Rows rows) {
    Spill run = new Spill(task, 1);
    while (rows.advance()) {
      run.writer().copyRow(0, rows.bytes, rows.row, rows.end());
    }
    run.finish();
    return run;
  }

  private void release() {
    runs.forEach(Spill::delete);
    budget.release();
  }
}
