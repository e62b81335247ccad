package io.weft.executor.keyed;

import io.weft.executor.storage.Pages;
import io.weft.frame.Page;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An input whose first pages are held in memory, and can be read again before the rest. */
final class PageBuffer {
  private final Pages input;
  private final List<Page> pages = new ArrayList<>();
  private long heldBytes;

  PageBuffer(Pages input) {
    this.input = input;
  }

  /** Takes in one more page and returns it, or returns null at the end of the input. */
  @Nullable Page pull() {
    Page page = input.next();
    if (page == null) {
      return null;
    }
    Page kept = page.copy();
    pages.add(kept);
    heldBytes += kept.length();
    return kept;
  }

  List<Page> pages() {
    return pages;
  }

  long heldBytes() {
    return heldBytes;
  }

  /** Returns the whole input, and lets go of each held page once it is read. */
  Pages replay() {
    Deque<Page> held = new ArrayDeque<>(pages);
    pages.clear();
    heldBytes = 0;
    return () -> held.isEmpty() ? input.next() : held.remove();
  }
}
