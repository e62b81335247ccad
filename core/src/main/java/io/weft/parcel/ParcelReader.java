package io.weft.parcel;

import io.weft.codec.Decoder;
import io.weft.codec.Scope;
import io.weft.frame.FrameSource;
import io.weft.frame.Page;
import io.weft.frame.RecordReader;
import io.weft.io.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Reads a parcel once, by pages or by records. It closes its file at the end. */
public final class ParcelReader implements Iterator<@Nullable Object>, Closeable {
  private final RecordReader reader;
  private final Decoder decoder;
  private final FrameSource source;
  private int leftInPage;

  public ParcelReader(Parcel parcel, Scope scope, FileSystems fileSystems) {
    this.reader = new RecordReader(scope);
    this.decoder = new Decoder(scope);
    this.source =
        parcel instanceof Parcel.Inline inline
            ? FrameSource.of(inline.frames())
            : new FileFrames((Parcel.InFile) parcel, fileSystems);
  }

  /** Returns the next page, which holds until the next call, or null from the end on. */
  public @Nullable Page nextPage() {
    return source instanceof FileFrames file ? file.nextPage(reader) : reader.next(source);
  }

  @Override
  public boolean hasNext() {
    Page page = leftInPage == 0 ? nextPage() : null;
    if (page != null) {
      decoder.moveTo(page.bytes(), 0);
      leftInPage = page.count();
    }
    return leftInPage > 0;
  }

  @Override
  public @Nullable Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    leftInPage--;
    return decoder.read();
  }

  @Override
  public void close() throws IOException {
    if (source instanceof FileFrames file) {
      file.close();
    }
  }
}
