package io.weft.it.programs;

import io.weft.WeftContext;
import java.io.IOException;
import java.util.List;

/** Makes the mistake that its argument names. */
public final class Mistakes {
  private Mistakes() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      switch (arguments[0]) {
        case "capture" -> {
          Thread captured = new Thread();
          weft.parallelize(List.of(1)).map(number -> captured.getName()).count();
        }
        case "parse" -> weft.textFile(arguments[1]).map(line -> Integer.parseInt(line)).count();
        default -> throw new IllegalStateException("thrown by main", new IOException("the cause"));
      }
    }
  }
}
