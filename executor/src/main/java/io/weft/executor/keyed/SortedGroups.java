package io.weft.executor.keyed;

import io.weft.Pair;
import io.weft.codec.Encoder;
import io.weft.codec.Erased;
import io.weft.codec.Group;
import io.weft.executor.memory.Budget;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Spill;
import io.weft.executor.task.Task;
import io.weft.frame.RecordWriter;
import io.weft.function.Function;
import io.weft.plan.KeyOrder;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Sorts the values of each group: as objects where they fit, and else through files. */
public final class SortedGroups {
  /** How many times its bytes a group may take once it is decoded. */
  private static final int EXPANSION = 24;

  private final Task task;
  private final KeyOrder order;
  private final Budget budget;
  private final Encoder encoder;

  private SortedGroups(Task task, KeyOrder order) {
    this.task = task;
    this.order = order;
    this.budget = task.memory().newBudget();
    this.encoder = new Encoder(task.scope());
  }

  /** Returns the function from a key and its group to the key and the sorted group. */
  public static Function<Pair<?, Group>, Pair<?, ?>> sorter(Task task, KeyOrder order) {
    SortedGroups groups = new SortedGroups(task, order);
    return pair -> Erased.pair(pair.key(), groups.sort(pair.value()));
  }

  private Group sort(Group group) {
    if (group.size() < 2) {
      return group;
    }
    boolean fits = !(group instanceof SpilledGroup) && budget.hold(group.heldBytes() * EXPANSION);
    Group sorted = fits ? sortInMemory(group) : sortThroughFiles(group);
    budget.hold(0);
    return sorted;
  }

  private Group sortInMemory(Group group) {
    @Nullable Object[] values = group.toArray();
    Arrays.sort(values, order);
    encoder.clear();
    for (Object value : values) {
      encoder.write(value);
    }
    byte[] bytes = Arrays.copyOf(encoder.bytes(), encoder.size());
    return Group.of(task.scope(), bytes, 0, bytes.length, values.length);
  }

  private Group sortThroughFiles(Group group) {
    budget.release();
    Iterator<@Nullable Object> values = group.iterator();
    Records asKeys = () -> values.hasNext() ? Erased.pair(values.next(), null) : Records.END;
    Records sorted = Sorter.sort(task, PairEncoder.pages(asKeys, task.scope(), false), order);
    Spill spill = new Spill(task, 1);
    sorted.drainTo(
        record -> {
          RecordWriter row = spill.writer().beginRow(0);
          PairEncoder.writeRow(row.encoder(), null, PairEncoder.asPair(record).key(), false);
          spill.writer().endRow(row);
        });
    spill.finish();
    return new SpilledGroup(task.scope(), () -> Rows.of(spill.read(0)), group.size());
  }
}
