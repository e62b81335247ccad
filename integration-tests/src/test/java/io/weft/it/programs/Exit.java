package io.weft.it.programs;

/** Prints a line and exits with the given status. */
public final class Exit {
  private Exit() {}

  public static void main(String[] arguments) {
    System.out.println("last words");
    System.exit(Integer.parseInt(arguments[0]));
  }
}
