package io.weft.examples;

import io.weft.Pair;
import io.weft.WeftContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the words of text files, and writes each word, a tab and its count.
 *
 * <pre>weft run --class io.weft.examples.WordCount weft-examples.jar INPUT OUTPUT</pre>
 */
public final class WordCount {
  private WordCount() {}

  /** Counts the words in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    if (args.length != 2) {
      throw new IllegalArgumentException("Usage: WordCount INPUT OUTPUT");
    }
    try (WeftContext weft = WeftContext.create()) {
      weft.textFile(args[0])
          .flatMap(line -> words(line).iterator())
          .mapToPair(word -> Pair.of(word, 1L))
          .reduceByKey(Long::sum)
          .map(count -> count.key() + "\t" + count.value())
          .saveAsTextFile(args[1]);
    }
  }

  /** Returns the runs of characters between white space. */
  private static List<String> words(String line) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= line.length(); end++) {
      if (end == line.length() || isSpace(line.charAt(end))) {
        if (end > start) {
          words.add(line.substring(start, end));
        }
        start = end + 1;
      }
    }
    return words;
  }

  /** Java's white space leaves out the no-break spaces of text that was copied from a page. */
  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }
}
