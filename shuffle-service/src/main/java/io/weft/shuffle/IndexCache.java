package io.weft.shuffle;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The indexes last used, up to a share of the heap. A file that has changed is read again. */
final class IndexCache {
  private static final int HEAP_SHARE = 32;

  /** Roughly what an entry's objects take beside its index. */
  private static final int ENTRY_BYTES = 600;

  private final Map<Path, Cached> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long capacity;
  private long used;

  IndexCache() {
    this(Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  IndexCache(long capacity) {
    this.capacity = capacity;
  }

  OutputFile get(Path path, BasicFileAttributes attributes) throws IOException {
    Cached cached;
    synchronized (this) {
      cached = entries.get(path);
    }
    if (cached == null || !cached.matches(attributes)) {
      cached = new Cached(OutputFile.load(path), attributes);
      put(path, cached);
    }
    return cached.file;
  }

  private synchronized void put(Path path, Cached cached) {
    Cached replaced = entries.put(path, cached);
    used += cached.bytes() - (replaced == null ? 0 : replaced.bytes());
    // The newest entry stays even if it is too large: its readers are about to ask again.
    Iterator<Cached> oldest = entries.values().iterator();
    while (used > capacity && entries.size() > 1) {
      used -= oldest.next().bytes();
      oldest.remove();
    }
  }

  private static final class Cached {
    final OutputFile file;
    final long size;
    final FileTime modified;

    Cached(OutputFile file, BasicFileAttributes attributes) {
      this.file = file;
      this.size = attributes.size();
      this.modified = attributes.lastModifiedTime();
    }

    boolean matches(BasicFileAttributes attributes) {
      return size == attributes.size() && modified.equals(attributes.lastModifiedTime());
    }

    long bytes() {
      return ENTRY_BYTES + (long) file.index.bytes();
    }
  }
}
