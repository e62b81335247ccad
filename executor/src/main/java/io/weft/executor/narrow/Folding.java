package io.weft.executor.narrow;

import io.weft.codec.Erased;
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
  private @Nullable Object value;

  private Folding(Task task, Operator.Fold fold, String site) {
    this.task = task;
    this.add = fold.add();
    this.site = site;
    try {
      this.value = fold.start().call();
    } catch (Exception e) {
      throw new UserFailure(site, "", e);
    }
  }

  public static Records fold(Task task, Records input, Operator.Fold fold, String site) {
    return Records.indexed(
        1,
        unused -> {
          Folding folding = new Folding(task, fold, site);
          input.drainTo(folding);
          return folding.value;
        });
  }

  @Override
  public void accept(@Nullable Object record) {
    try {
      value = add.call(Erased.cast(value), Erased.cast(record));
    } catch (Exception e) {
      throw task.failedOnRecord(site, e);
    }
  }
}
