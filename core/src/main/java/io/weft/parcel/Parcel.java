package io.weft.parcel;

import java.io.Serializable;
import java.util.List;

/** Records that any process of the application can read, whichever executors are alive. */
public sealed interface Parcel extends Serializable {
  /** No records. */
  Parcel EMPTY = new Inline(List.of());

  /** Frames that travel with the parcel. */
  record Inline(List<byte[]> frames) implements Parcel {}

  /**
   * A file that holds {@link #MAGIC}, the {@link #VERSION} of its format, and then frames.
   *
   * @param frameBytes the length of all its frames
   */
  record InFile(String path, long frameBytes, long records) implements Parcel {
    static final int MAGIC = 0x57454654; // WEFT
    static final int VERSION = 1;
  }
}
