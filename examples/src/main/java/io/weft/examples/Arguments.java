package io.weft.examples;

/** The command line of a program whose usage is its name, INPUT, OUTPUT and perhaps a number. */
record Arguments(String usage, String... words) {
  Arguments {
    if (words.length != usage.split(" ", -1).length - 1) {
      throw new IllegalArgumentException("Usage: " + usage);
    }
  }

  String input() {
    return words[0];
  }

  String output() {
    return words[1];
  }

  int number() {
    if (!words[2].matches("0*[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(
          "'%s' is not a whole number from 1 to 999999999. Usage: %s".formatted(words[2], usage));
    }
    return Integer.parseInt(words[2]);
  }
}
