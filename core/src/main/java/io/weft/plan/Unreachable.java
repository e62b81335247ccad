package io.weft.plan;

import java.lang.ref.Cleaner;

/** Runs clean-up for things that the program can no longer refer to. */
public final class Unreachable {
  private static final Cleaner CLEANER = Cleaner.create();

  private Unreachable() {}

  /**
   * Runs {@code action}, which must not refer to {@code owner}, once that is collected.
   *
   * @return a way to run it earlier instead
   */
  public static Cleaner.Cleanable then(Object owner, Runnable action) {
    return CLEANER.register(owner, action);
  }
}
