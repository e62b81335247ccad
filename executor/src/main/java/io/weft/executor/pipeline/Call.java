package io.weft.executor.pipeline;

import io.weft.executor.task.Task;
import io.weft.executor.task.UserFailure;
import io.weft.function.Function;

/** A function of the program, with the line that answers for its exceptions. */
public record Call(Function<?, ?> function, String site, Task task) {
  UserFailure failed(Exception cause) {
    return task.failedOnRecord(site, cause);
  }
}
