package io.weft.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Lets I/O happen inside iterators and sinks, which cannot throw checked exceptions. */
public final class Io {
  /** I/O with a result. */
  public interface Call<T extends @Nullable Object> {
    T call() throws IOException;
  }

  /** I/O with no result. */
  public interface Work {
    void run() throws IOException;
  }

  private Io() {}

  public static <T extends @Nullable Object> T get(Call<T> call) {
    try {
      return call.call();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void run(Work work) {
    try {
      work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
