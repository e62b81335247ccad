package io.weft.it.programs;

import io.weft.WeftContext;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the processes behind a program's tasks. All of them run on the program's own machine. */
final class Executors {
  private Executors() {}

  /** Returns the ids of the executors' processes, once {@code count} of them have run a task. */
  static Set<Long> await(WeftContext weft, int count) {
    Set<Long> processes = new HashSet<>();
    while (processes.size() < count) {
      processes.addAll(
          weft.parallelize(List.of(0, 1, 2, 3), 4)
              .map(i -> ProcessHandle.current().pid())
              .collect());
    }
    return processes;
  }

  /** Returns the files of shuffles, caches and spills on the node of the current process. */
  static List<File> filesOfNode() {
    List<File> files = new ArrayList<>();
    Deque<File> pending = new ArrayDeque<>();
    Stream.of(System.getenv("LOCAL_DIRS").split(",", -1)).map(File::new).forEach(pending::add);
    while (!pending.isEmpty()) {
      File file = pending.remove();
      File[] children = file.listFiles();
      if (children == null) {
        files.add(file);
      } else if (!file.getName().matches("container_.*|filecache")) {
        pending.addAll(List.of(children));
      }
    }
    return files;
  }

  /** Returns {@link #filesOfNode} of the nodes that have executors. */
  static List<File> files(WeftContext weft) {
    return weft
        .parallelize(IntStream.range(0, 16).boxed().toList(), 16)
        .flatMap(i -> filesOfNode().stream().map(File::getPath).iterator())
        .collect()
        .stream()
        .distinct()
        .map(File::new)
        .toList();
  }
}
