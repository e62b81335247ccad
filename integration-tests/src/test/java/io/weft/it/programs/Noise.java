package io.weft.it.programs;

import java.util.SplittableRandom;

/** Prints many random bytes, and one line on standard error. */
public final class Noise {
  private Noise() {}

  public static byte[] bytes() {
    byte[] bytes = new byte[20_000_003];
    new SplittableRandom(7).nextBytes(bytes);
    return bytes;
  }

  public static void main(String[] arguments) {
    System.out.writeBytes(bytes());
    System.err.println("on standard error");
  }
}
