package io.weft;

import io.weft.function.Function2;
import io.weft.plan.CallSite;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Merging of records, in tasks and then in the program. */
final class Folds {
  private Folds() {}

  /** Returns the merged record, or none if there were none. */
  static <T extends @Nullable Object> Iterator<T> reduce(
      Iterator<T> records, Function2<T, T, T> function) throws Exception {
    if (!records.hasNext()) {
      return Collections.emptyIterator();
    }
    T result = records.next();
    while (records.hasNext()) {
      result = function.call(result, records.next());
    }
    return Collections.singleton(result).iterator();
  }

  /** Calls the program's functions on its own thread, and reports a failure as a task would. */
  static <T extends @Nullable Object> T inProgram(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new WeftException(ErrorCode.USER_CODE_FAILED, e + "\n  in " + CallSite.find(), e);
    }
  }
}
