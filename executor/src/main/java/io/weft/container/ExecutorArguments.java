package io.weft.container;

import java.util.List;
import java.util.stream.Stream;

/**
 * The command line of an executor.
 *
 * @param introduced whether the node's shuffle service has been told of the application
 */
public record ExecutorArguments(
    int executor, String masterHost, int masterPort, boolean introduced) {
  static ExecutorArguments parse(String[] words) {
    return new ExecutorArguments(
        Integer.parseInt(words[0]),
        words[1],
        Integer.parseInt(words[2]),
        Boolean.parseBoolean(words[3]));
  }

  /** Returns the arguments for {@link ExecutorMain}. */
  public List<String> words() {
    return Stream.of(executor, masterHost, masterPort, introduced).map(String::valueOf).toList();
  }
}
