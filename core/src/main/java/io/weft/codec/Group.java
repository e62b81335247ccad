package io.weft.codec;

import java.io.Serializable;
import java.util.AbstractCollection;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The values of one key, kept as bytes. It can be walked any number of times, and each walk gives
 * fresh objects.
 */
public abstract class Group extends AbstractCollection<@Nullable Object> implements Serializable {
  /** Returns the group of {@code count} values in a range of bytes that will never change. */
  public static Group of(Scope scope, byte[] bytes, int from, int to, int count) {
    return new InMemory(scope, bytes, from, to, count);
  }

  /** Returns the bytes of memory that the values take. */
  public abstract long heldBytes();

  void writeValues(Encoder encoder) {
    forEach(encoder::write);
  }

  /** Java serialization sees a list, so a function may capture groups that were collected. */
  protected final Object writeReplace() {
    return new ArrayList<>(this);
  }

  private static final class InMemory extends Group {
    private final Scope scope;
    private final byte[] bytes;
    private final int from;
    private final int to;
    private final int count;

    InMemory(Scope scope, byte[] bytes, int from, int to, int count) {
      this.scope = scope;
      this.bytes = bytes;
      this.from = from;
      this.to = to;
      this.count = count;
    }

    @Override
    public int size() {
      return count;
    }

    @Override
    public long heldBytes() {
      return (long) to - from;
    }

    @Override
    void writeValues(Encoder encoder) {
      encoder.scope().addAll(scope);
      encoder.writeBytes(bytes, from, to);
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
      Decoder decoder = new Decoder(scope, bytes, from);
      return new Iterator<>() {
        private int remaining = count;

        @Override
        public boolean hasNext() {
          return remaining > 0;
        }

        @Override
        public @Nullable Object next() {
          if (remaining == 0) {
            throw new NoSuchElementException();
          }
          remaining--;
          return decoder.read();
        }
      };
    }
  }
}
