package io.weft.executor.storage;

import io.weft.frame.Page;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A stream of pages, read once. A page holds only until the next is asked for. */
@FunctionalInterface
public interface Pages {
  /** Returns the next page, which has at least one row, or null from the end on. */
  @Nullable Page next();

  default void drainTo(Consumer<Page> sink) {
    for (Page page = next(); page != null; page = next()) {
      sink.accept(page);
    }
  }
}
