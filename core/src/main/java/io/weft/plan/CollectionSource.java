package io.weft.plan;

import io.weft.codec.Scope;
import io.weft.frame.RecordLists;
import io.weft.protocol.Split;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Slices of a collection, encoded when it was handed over. */
public record CollectionSource(List<List<byte[]>> slices) implements Source {
  public static CollectionSource of(
      List<? extends @Nullable Object> records, int slices, Scope scope) {
    List<List<byte[]>> encoded = new ArrayList<>(slices);
    List<? extends @Nullable Object> indexed = new ArrayList<>(records);
    long size = indexed.size();
    for (int i = 0; i < slices; i++) {
      int from = (int) (size * i / slices);
      int to = (int) (size * (i + 1) / slices);
      encoded.add(RecordLists.encode(indexed.subList(from, to).iterator(), scope));
    }
    return new CollectionSource(encoded);
  }

  @Override
  public int partitions() {
    return slices.size();
  }

  @Override
  public Split split(int dataset, int partition) {
    return new Split.OfFrames(dataset, partition, slices.get(partition));
  }
}
