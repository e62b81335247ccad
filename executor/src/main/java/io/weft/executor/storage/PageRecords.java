package io.weft.executor.storage;

import io.weft.codec.Decoder;
import io.weft.codec.Scope;
import io.weft.executor.pipeline.Records;
import io.weft.frame.Page;
import org.jspecify.annotations.Nullable;

/** Decodes pages whose rows are single values. */
public final class PageRecords implements Records {
  private final Pages pages;
  private final Decoder decoder;
  private int remaining;

  public PageRecords(Pages pages, Scope scope) {
    this.pages = pages;
    this.decoder = new Decoder(scope);
  }

  @Override
  public @Nullable Object next() {
    if (remaining == 0) {
      Page page = pages.next();
      if (page == null) {
        return END;
      }
      decoder.moveTo(page.bytes(), 0);
      remaining = page.count();
    }
    remaining--;
    return decoder.read();
  }
}
