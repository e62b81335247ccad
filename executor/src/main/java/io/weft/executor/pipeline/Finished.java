package io.weft.executor.pipeline;

import org.jspecify.annotations.Nullable;

/** See {@link Records#atEnd}. It lets go of its input at the end, and so of all that that holds. */
final class Finished implements Records {
  private @Nullable Records input;
  private final Runnable action;

  Finished(Records input, Runnable action) {
    this.input = input;
    this.action = action;
  }

  @Override
  public @Nullable Object next() {
    Object record = input == null ? END : input.next();
    if (Records.isEnd(record)) {
      finish();
    }
    return record;
  }

  @Override
  public void drainTo(Sink sink) {
    if (input != null) {
      input.drainTo(sink);
      finish();
    }
  }

  private void finish() {
    if (input != null) {
      input = null;
      action.run();
    }
  }
}
