package io.weft.plan;

import io.weft.codec.Scope;
import io.weft.frame.RecordLists;
import io.weft.parcel.Parcel;
import io.weft.protocol.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Partitions that are parcels: the slices of a collection, or the files of a checkpoint. */
public final class ParcelSource implements Source {
  private final List<Parcel> parcels;
  private final IntFunction<List<String>> hosts;

  public ParcelSource(List<Parcel> parcels, IntFunction<List<String>> hosts) {
    this.parcels = parcels;
    this.hosts = hosts;
  }

  /** Returns even slices of the records as they are now. */
  public static ParcelSource of(List<? extends @Nullable Object> records, int slices, Scope scope) {
    List<Parcel> parcels = new ArrayList<>(slices);
    List<? extends @Nullable Object> indexed = new ArrayList<>(records);
    long size = indexed.size();
    for (int i = 0; i < slices; i++) {
      int from = (int) (size * i / slices);
      int to = (int) (size * (i + 1) / slices);
      parcels.add(
          new Parcel.Inline(RecordLists.encode(indexed.subList(from, to).iterator(), scope)));
    }
    return new ParcelSource(parcels, partition -> List.of());
  }

  @Override
  public int partitions() {
    return parcels.size();
  }

  @Override
  public Split split(int dataset, int partition) {
    return new Split.OfParcel(dataset, partition, parcels.get(partition));
  }

  @Override
  public List<String> hosts(int partition) {
    return hosts.apply(partition);
  }
}
