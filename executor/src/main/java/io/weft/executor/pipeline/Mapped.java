package io.weft.executor.pipeline;

import io.weft.codec.Erased;
import org.jspecify.annotations.Nullable;

/** What a function makes of each record. */
public final class Mapped implements Records {
  private final Records input;
  private final Call call;

  public Mapped(Records input, Call call) {
    this.input = input;
    this.call = call;
  }

  @Override
  public @Nullable Object next() {
    Object record = input.next();
    return Records.isEnd(record) ? END : apply(record);
  }

  @Override
  public void drainTo(Sink sink) {
    input.drainTo(record -> sink.accept(apply(record)));
  }

  private @Nullable Object apply(@Nullable Object record) {
    try {
      return call.function().call(Erased.cast(record));
    } catch (Exception e) {
      throw call.failed(e);
    }
  }
}
