package io.weft.executor.pipeline;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** See {@link Records#concat}. */
final class Concatenated implements Records {
  private static final Records NONE = () -> END;

  private final int count;
  private final IntFunction<Records> parts;
  private Records current = NONE;
  private int opened;

  Concatenated(int count, IntFunction<Records> parts) {
    this.count = count;
    this.parts = parts;
  }

  @Override
  public @Nullable Object next() {
    Object record = current.next();
    while (Records.isEnd(record) && openNext()) {
      record = current.next();
    }
    return record;
  }

  @Override
  public void drainTo(Sink sink) {
    do {
      current.drainTo(sink);
    } while (openNext());
  }

  private boolean openNext() {
    current = NONE; // Frees the memory of one part before the next takes its own.
    if (opened == count) {
      return false;
    }
    current = parts.apply(opened++);
    return true;
  }
}
