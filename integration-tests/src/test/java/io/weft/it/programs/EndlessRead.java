package io.weft.it.programs;

import io.weft.WeftContext;

/** Reads its argument with a task that never finishes. */
public final class EndlessRead {
  private EndlessRead() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      weft.textFile(arguments[0])
          .map(
              line -> {
                Thread.sleep(Long.MAX_VALUE);
                return line;
              })
          .count();
    }
  }
}
