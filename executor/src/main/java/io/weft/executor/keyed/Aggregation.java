package io.weft.executor.keyed;

import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.storage.Spill;
import io.weft.executor.task.Task;
import io.weft.plan.Aggregator;
import org.jspecify.annotations.Nullable;

/** Gives one combiner for each key. If they don't all fit, it finishes them a bucket at a time. */
public final class Aggregation {
  /** Keys that still share a bucket at this level have one hash, and no level would part them. */
  private static final int MAX_LEVEL = 8;

  private final Task task;
  private final Aggregator aggregator;
  private final String site;
  private final int level;
  private final CombinerTable table;
  private @Nullable Spill spill;

  private Aggregation(Task task, Aggregator aggregator, String site, int level) {
    this.task = task;
    this.aggregator = aggregator;
    this.site = site;
    this.level = level;
    this.table = new CombinerTable(task, aggregator, site);
  }

  public static Records combine(Task task, Pages input, Aggregator aggregator, String site) {
    return new Aggregation(task, aggregator, site, 0).run(input);
  }

  private Records run(Pages input) {
    Runnable whenFull = level < MAX_LEVEL ? this::spillTable : () -> {};
    input.drainTo(page -> table.add(page, whenFull));
    Spill buckets = spill;
    if (buckets == null) {
      return table.pairs();
    }
    spillTable();
    buckets.finish();
    return Records.concat(
            Buckets.COUNT,
            bucket ->
                new Aggregation(task, aggregator.ofCombiners(), site, level + 1)
                    .run(buckets.read(bucket)))
        .atEnd(buckets::delete);
  }

  private void spillTable() {
    if (spill == null) {
      spill = new Spill(task, Buckets.COUNT);
    }
    KeyTable keys = table.keys();
    table.moveTo(
        spill.writer(),
        id -> Buckets.of(keys.keyBytes(id), keys.keyStart(id), keys.keyEnd(id), level));
  }
}
