package io.weft.it.programs;

import io.weft.WeftContext;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads files whose lines name the host that stores them. Prints, for each task, the host that it
 * ran on and the hosts that its lines name.
 */
public final class WhereTasksRun {
  private WhereTasksRun() {}

  public static void main(String[] arguments) {
    try (WeftContext weft = WeftContext.create()) {
      weft.textFile(arguments[0], Integer.parseInt(arguments[1]))
          .mapPartitions(
              lines -> {
                Set<String> hosts = new TreeSet<>();
                lines.forEachRemaining(hosts::add);
                // Long enough that one executor cannot finish all before the other has started.
                Thread.sleep(300);
                return List.of(System.getenv("NM_HOST") + " " + String.join(",", hosts)).iterator();
              })
          .collect()
          .forEach(System.out::println);
    }
  }
}
