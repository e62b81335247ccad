package io.weft.it.programs;

/** Prints each argument in brackets. */
public final class Echo {
  private Echo() {}

  public static void main(String[] arguments) {
    for (String argument : arguments) {
      System.out.println("[" + argument + "]");
    }
  }
}
