package io.weft.executor.narrow;

import io.weft.codec.Erased;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.RecordBuffer;
import io.weft.executor.task.Task;
import org.jspecify.annotations.Nullable;

/** Each record of one input with each of another, which is computed once and buffered. */
public final class Product implements Records {
  private final Task task;
  private final Records firsts;
  private final RecordBuffer seconds;
  private @Nullable Object first;
  private Records row = () -> END;

  public Product(Task task, Records firsts, Records seconds) {
    this.task = task;
    this.firsts = firsts;
    this.seconds = new RecordBuffer(task, task.memory().newBudget());
    seconds.drainTo(this.seconds);
    this.seconds.finish();
  }

  @Override
  public @Nullable Object next() {
    Object second = row.next();
    while (Records.isEnd(second)) {
      task.checkAlive();
      first = firsts.next();
      if (Records.isEnd(first)) {
        row = () -> END;
        seconds.clear();
        return END;
      }
      row = seconds.read();
      second = row.next();
    }
    return Erased.pair(first, second);
  }
}
