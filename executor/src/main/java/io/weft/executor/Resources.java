package io.weft.executor;

import io.weft.Pair;
import io.weft.config.Settings;
import io.weft.config.Size;
import io.weft.executor.memory.MemoryPool;
import io.weft.io.FileSystems;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * What all the tasks of an executor share.
 *
 * @param taskMemoryBytes what each task may hold of the pool
 */
record Resources(
    ExecutorEnvironment environment,
    MemoryPool pool,
    long taskMemoryBytes,
    FileSystems fileSystems) {
  /** The rest of the heap is for the program's own objects, and room for the collector to work. */
  private static final double POOL_SHARE_OF_HEAP = 0.55;

  static Resources of(ExecutorEnvironment environment) {
    long poolBytes = (long) ((double) environment.heapBytes() * POOL_SHARE_OF_HEAP);
    long share = poolBytes / environment.cores();
    long limit = environment.config().get(Settings.TASK_MEMORY).map(Size::bytes).orElse(share);
    return new Resources(
        environment,
        new MemoryPool(poolBytes),
        Math.min(share, limit),
        new FileSystems(environment.hadoop()));
  }

  ClassLoader loader() {
    return environment.programLoader();
  }

  /** Returns the file systems as the program has configured them. */
  FileSystems fileSystems(List<Pair<String, String>> changes) {
    if (changes.isEmpty()) {
      return fileSystems;
    }
    Configuration hadoop = new Configuration(environment.hadoop());
    changes.forEach(change -> hadoop.set(change.key(), change.value()));
    return new FileSystems(hadoop);
  }
}
