package io.weft.executor.narrow;

import io.weft.codec.Erased;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.RecordBuffer;
import io.weft.executor.task.Task;
import io.weft.function.VoidFunction2;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records that a function hands to a consumer. Pushed, they go straight on. Pulled, those of
 * one call are buffered, since a call cannot be paused.
 */
public final class MultiMapped implements Records {
  private final Task task;
  private final Records input;
  private final VoidFunction2<?, ?> function;
  private final String site;
  private final RecordBuffer buffer;
  private Records buffered = () -> END;

  public MultiMapped(Task task, Records input, VoidFunction2<?, ?> function, String site) {
    this.task = task;
    this.input = input;
    this.function = function;
    this.site = site;
    this.buffer = new RecordBuffer(task, task.memory().newSpillBudget());
  }

  @Override
  public @Nullable Object next() {
    Object result = buffered.next();
    while (Records.isEnd(result)) {
      buffered = () -> END;
      buffer.clear();
      Object record = input.next();
      if (Records.isEnd(record)) {
        return END;
      }
      expand(record, guarded(buffer));
      buffer.finish();
      buffered = buffer.read();
      result = buffered.next();
    }
    return result;
  }

  @Override
  public void drainTo(Sink sink) {
    buffered.drainTo(sink);
    Consumer<@Nullable Object> results = guarded(sink);
    input.drainTo(record -> expand(record, results));
  }

  private void expand(@Nullable Object record, Consumer<@Nullable Object> results) {
    try {
      function.call(Erased.cast(record), Erased.cast(results));
    } catch (Exception e) {
      throw task.failedOnRecord(site, e);
    }
  }

  /** A later step's failure passes through the function, which must not hide it or be blamed. */
  private Consumer<@Nullable Object> guarded(Sink sink) {
    return result -> {
      try {
        task.checkAlive();
        sink.accept(result);
      } catch (RuntimeException | Error e) {
        task.fail(e);
        throw e;
      }
    };
  }
}
