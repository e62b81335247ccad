package io.weft.it.programs;

import io.weft.WeftContext;
import java.util.List;

/** Fills a task's heap to the brim and holds it for several of YARN's memory checks. */
public final class FillHeap {
  private FillHeap() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      System.out.println(weft.parallelize(List.of(0), 1).map(zero -> fill()).collect().get(0));
    }
  }

  private static int fill() throws InterruptedException {
    // Keeping three quarters alive while more passes through touches every page of the heap.
    byte[][] megabytes = new byte[(int) (Runtime.getRuntime().maxMemory() >> 20) * 3 / 4][];
    for (int i = 0; i < megabytes.length * 3; i++) {
      megabytes[i % megabytes.length] = new byte[1 << 20];
    }
    Thread.sleep(1500);
    return megabytes.length;
  }
}
