package io.weft.it.programs;

import io.weft.WeftContext;
import java.util.List;

/** Saves to its argument, with one task that finishes and one that never does. */
public final class EndlessSave {
  private EndlessSave() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      weft.parallelize(List.of(0L, Long.MAX_VALUE), 2)
          .map(
              millis -> {
                Thread.sleep(millis);
                return "line";
              })
          .saveAsTextFile(arguments[0]);
    }
  }
}
