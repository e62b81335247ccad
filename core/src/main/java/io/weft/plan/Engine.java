package io.weft.plan;

import io.weft.config.Config;
import io.weft.event.Event;
import java.util.List;
import java.util.function.Consumer;

/** What the API needs from the engine behind it. Any thread may call it. */
public interface Engine extends AutoCloseable {
  /** Finds the engine at run time, so that programs compile against the API alone. */
  interface Provider {
    /** Returns the engine that this process was started with, or else a local one. */
    Engine connect();

    Engine local(Config config);
  }

  ClassLoader programLoader();

  /** Returns how many partitions it takes to keep the executors busy. */
  int defaultParallelism();

  /** Returns the splits of text files, which are listed when first needed. */
  Source textFiles(String paths, int minPartitions);

  /** Runs an action, and returns the frames that each of its partitions gave. */
  List<List<byte[]>> run(Action action);

  /** Writes a dataset as a new directory of text files, which appears whole or not at all. */
  void saveText(Node lines, String path, String site);

  void addListener(Consumer<Event> listener);

  /** Cancels the running jobs, and stops the engine if this handle started it. */
  @Override
  void close();
}
