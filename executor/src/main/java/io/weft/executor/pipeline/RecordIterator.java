package io.weft.executor.pipeline;

import io.weft.executor.task.Task;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Records as the program sees them. If they fail, so does the task, whatever the program does with
 * the exception: it must not pass off a part of its input as the whole.
 */
public final class RecordIterator implements Iterator<@Nullable Object> {
  private final Records input;
  private final Task task;
  private @Nullable Object next;
  private boolean isPeeked;

  public RecordIterator(Records input, Task task) {
    this.input = input;
    this.task = task;
  }

  @Override
  public boolean hasNext() {
    if (!isPeeked) {
      try {
        next = input.next();
      } catch (RuntimeException | Error e) {
        task.fail(e);
        next = Records.END; // Ends a loop that catches the exception and asks again.
        isPeeked = true;
        throw e;
      }
      isPeeked = true;
    }
    return !Records.isEnd(next);
  }

  @Override
  public @Nullable Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    isPeeked = false;
    return next;
  }
}
