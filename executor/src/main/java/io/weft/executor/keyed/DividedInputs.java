package io.weft.executor.keyed;

import io.weft.codec.Decoder;
import io.weft.codec.EncodedKeys;
import io.weft.codec.Group;
import io.weft.codec.Scope;
import io.weft.executor.pipeline.Records;
import io.weft.executor.storage.Pages;
import io.weft.executor.storage.PartitionedWriter;
import io.weft.executor.storage.Spill;
import io.weft.executor.task.Task;
import io.weft.frame.Page;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Inputs that did not fit in memory, divided on disk by key. The key that filled most of the memory
 * has a partition to itself, so that a hot key is set apart at once and never has to fit.
 */
final class DividedInputs {
  private static final int HOT = Buckets.COUNT;

  private final Scope scope;
  private final Decoder decoder;
  private final byte[] hotKey;
  private final List<Spill> spills = new ArrayList<>();
  private final long[] hotRows;

  /** Writes out all of {@code inputs}, of which at least one must hold a page. */
  DividedInputs(Task task, List<PageBuffer> inputs, int level) {
    this.scope = task.scope();
    this.decoder = new Decoder(scope);
    this.hotKey = majorityKey(inputs);
    this.hotRows = new long[inputs.size()];
    for (int input = 0; input < inputs.size(); input++) {
      Spill spill = new Spill(task, Buckets.COUNT + 1);
      hotRows[input] = divide(Rows.of(inputs.get(input).replay()), spill.writer(), level);
      spill.finish();
      spills.add(spill);
    }
  }

  /** Returns what {@code ofHotKey} gives, followed by what each bucket's inputs give. */
  Records process(Supplier<Records> ofHotKey, Function<List<Pages>, Records> ofBucket) {
    return Records.concat(
        1 + Buckets.COUNT,
        part ->
            part == 0
                ? ofHotKey.get()
                : ofBucket.apply(spills.stream().map(spill -> spill.read(part - 1)).toList()));
  }

  @Nullable Object hotKey() {
    return decoder.read(hotKey, 0);
  }

  long hotRows(int input) {
    return hotRows[input];
  }

  /** Returns a cursor over an input's rows with the hot key. */
  Rows readHot(int input) {
    return Rows.of(spills.get(input).read(HOT));
  }

  /** Returns an input's values of the hot key, which can be walked until the task ends. */
  Group hotValues(int input) {
    return new SpilledGroup(scope, () -> readHot(input), hotRows[input]);
  }

  void delete() {
    spills.forEach(Spill::delete);
  }

  private long divide(Rows rows, PartitionedWriter out, int level) {
    long hot = 0;
    while (rows.advance()) {
      int start = rows.keyStart();
      int end = rows.keyEnd();
      boolean isHot = EncodedKeys.equal(decoder, hotKey, 0, hotKey.length, rows.bytes, start, end);
      hot += isHot ? 1 : 0;
      int bucket = isHot ? HOT : Buckets.of(rows.bytes, start, end, level);
      out.copyRow(bucket, rows.bytes, rows.row, rows.end());
    }
    return hot;
  }

  /** A majority vote by bytes: returns the key that has most of them, if one has, or else any. */
  private static byte[] majorityKey(List<PageBuffer> inputs) {
    Iterator<Page> pages = inputs.stream().flatMap(input -> input.pages().stream()).iterator();
    Rows rows = Rows.of(() -> pages.hasNext() ? pages.next() : null);
    byte[] leader = {};
    int start = 0;
    int end = 0;
    long lead = 0;
    while (rows.advance()) {
      int weight = rows.end() - rows.row;
      if (Arrays.equals(leader, start, end, rows.bytes, rows.keyStart(), rows.keyEnd())) {
        lead += weight;
      } else if (lead >= weight) {
        lead -= weight;
      } else {
        lead = weight - lead;
        leader = rows.bytes;
        start = rows.keyStart();
        end = rows.keyEnd();
      }
    }
    return Arrays.copyOfRange(leader, start, end);
  }
}
