package io.weft.master;

import io.weft.ErrorCode;
import io.weft.config.Settings;
import io.weft.config.Size;
import io.weft.protocol.Failure;
import java.util.Optional;

/**
 * How much of the driver's heap the records of one action may take.
 *
 * @param heapBytes {@link Long#MAX_VALUE} where they are never all in memory
 */
record ResultLimit(long heapBytes) {
  static final ResultLimit NONE = new ResultLimit(Long.MAX_VALUE);

  /** Leaves the collector room to work. */
  static final ResultLimit OF_HEAP = new ResultLimit(Runtime.getRuntime().maxMemory() / 4 * 3);

  /** Returns the refusal of a job whose {@code finished} tasks, of so many, are past the limit. */
  Optional<Failure> check(String job, long bytesSoFar, int finished, int tasks) {
    if (bytesSoFar <= heapBytes) {
      return Optional.empty();
    }
    long megabytes = new Size(bytesSoFar / finished * tasks).megabytes();
    String size =
        finished == tasks
            ? "%d MB".formatted(megabytes)
            : "%d MB, judging by %d of its %d partitions".formatted(megabytes, finished, tasks);
    String room = "the driver has room for %d MB".formatted(new Size(heapBytes).megabytes());
    return Optional.of(Failure.of(ErrorCode.RESULT_TOO_LARGE, refusal(job, size, room)));
  }

  static String refusal(String job, String size, String reason) {
    return ("The result of %s would take about %s, and %s. Save it to files, walk it with"
            + " toLocalIterator, take a part of it, or raise %s.")
        .formatted(job, size, reason, Settings.DRIVER_MEMORY.key());
  }
}
