package io.weft.executor.narrow;

import io.weft.codec.Copier;
import io.weft.codec.Erased;
import io.weft.codec.Mutability;
import io.weft.executor.pipeline.Records;
import io.weft.executor.task.Task;
import io.weft.executor.task.UserFailure;
import io.weft.function.Function2;
import io.weft.plan.Operator;
import org.jspecify.annotations.Nullable;

/** Pushes all records of a partition into one value. */
public final class Folding implements Records.Sink {
  private final Task task;
  private final Function2<?, ?, ?> add;
  private final String site;
  private final boolean copies;
  private final Copier copier;
  private @Nullable Object value;

  private Folding(Task task, Operator.Fold fold, boolean copies, String site) {
    this.task = task;
    this.add = fold.add();
    this.site = site;
    this.copies = copies;
    this.copier = new Copier(task.scope());
    try {
      this.value = fold.start() == null ? Records.END : fold.start().call();
    } catch (Exception e) {
      throw new UserFailure(site, "", e);
    }
  }

  /**
   * Returns the value, which is built when it is asked for.
   *
   * @param isFresh whether nothing else refers to the records of {@code input}
   */
  public static Records fold(
      Task task, Records input, boolean isFresh, Operator.Fold fold, String site) {
    return Records.indexed(
        1,
        unused -> {
          Folding folding = new Folding(task, fold, fold.keeps() && !isFresh, site);
          input.drainTo(folding);
          return folding.value;
        });
  }

  @Override
  public void accept(@Nullable Object record) {
    if (Records.isEnd(value)) {
      value = copier.copy(record);
    } else {
      value = copies ? addUnshared(record) : add(record);
    }
  }

  /** A value with no room for a record, such as a sum, needs a copy only when it is replaced. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable Object addUnshared(@Nullable Object record) {
    if (Mutability.of(value) == Mutability.DEEP) {
      return add(copier.copy(record));
    }
    Object result = add(record);
    boolean isOwn = result == value || (result != record && isFlat(result) && isFlat(record));
    return isOwn ? result : copier.copy(result);
  }

  private @Nullable Object add(@Nullable Object record) {
    try {
      return add.call(Erased.cast(value), Erased.cast(record));
    } catch (Exception e) {
      throw task.failedOnRecord(site, e);
    }
  }

  private static boolean isFlat(@Nullable Object object) {
    return Mutability.of(object) != Mutability.DEEP;
  }
}
