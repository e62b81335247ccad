package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.Scope;
import io.weft.plan.KeyOrder;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs. Of equal keys, that of the earlier run comes first. */
final class MergedRows extends Rows {
  private static final class Run {
    final Rows rows;
    final int rank;
    @Nullable Object key;

    Run(Rows rows, int rank) {
      this.rows = rows;
      this.rank = rank;
    }
  }

  private final Decoder decoder;
  private final Queue<Run> waiting;
  private @Nullable Run current;

  MergedRows(List<Rows> runs, KeyOrder order, Scope scope) {
    this.decoder = new Decoder(scope);
    this.waiting =
        new PriorityQueue<>(
            (a, b) -> {
              int byKey = order.compare(a.key, b.key);
              return byKey != 0 ? byKey : a.rank - b.rank;
            });
    for (int rank = 0; rank < runs.size(); rank++) {
      offerNextRow(new Run(runs.get(rank), rank));
    }
  }

  @Override
  boolean advance() {
    if (current != null) {
      offerNextRow(current);
    }
    current = waiting.poll();
    if (current == null) {
      return false;
    }
    bytes = current.rows.bytes;
    row = current.rows.row;
    return true;
  }

  private void offerNextRow(Run run) {
    if (run.rows.advance()) {
      run.key = run.rows.key(decoder);
      waiting.add(run);
    }
  }
}
