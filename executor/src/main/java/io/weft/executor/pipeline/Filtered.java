package io.weft.executor.pipeline;

import io.weft.codec.Erased;
import org.jspecify.annotations.Nullable;

/** The records for which a function returns true. */
public final class Filtered implements Records {
  private final Records input;
  private final Call call;

  public Filtered(Records input, Call call) {
    this.input = input;
    this.call = call;
  }

  @Override
  public @Nullable Object next() {
    Object record = input.next();
    while (!Records.isEnd(record) && !keeps(record)) {
      record = input.next();
    }
    return record;
  }

  @Override
  public void drainTo(Sink sink) {
    input.drainTo(
        record -> {
          if (keeps(record)) {
            sink.accept(record);
          }
        });
  }

  private boolean keeps(@Nullable Object record) {
    try {
      return (Boolean) call.function().call(Erased.cast(record));
    } catch (Exception e) {
      throw call.failed(e);
    }
  }
}
