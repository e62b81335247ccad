package io.weft.frame;

import io.weft.codec.Scope;
import org.jspecify.annotations.Nullable;

/** Reads the streams of {@link RecordWriter}s as pages of records. */
public final class RecordReader {
  private final Scope scope;
  private final FrameReader frames = new FrameReader();

  public RecordReader(Scope scope) {
    this.scope = scope;
  }

  /** Returns the next page, which holds until the next call, or null at the end of the source. */
  public @Nullable Page next(FrameSource source) {
    while (source.remaining() > 0) {
      Page page = frames.read(source);
      if (page.count() > 0) {
        return page;
      }
      scope.learn(page.bytes(), 0, page.length());
    }
    return null;
  }
}
