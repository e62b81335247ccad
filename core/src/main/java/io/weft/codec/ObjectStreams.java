package io.weft.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import io.weft.ErrorCode;
import io.weft.WeftException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One object of any size as a run of small chunks, so that its bytes are never all in memory. */
public final class ObjectStreams {
  private static final int CHUNK_BYTES = 64 << 10;

  private ObjectStreams() {}

  public static void write(@Nullable Object value, ClassLoader loader, Consumer<byte[]> chunks) {
    OutputStream chunked =
        new OutputStream() {
          @Override
          public void write(int oneByte) {
            chunks.accept(new byte[] {(byte) oneByte});
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            chunks.accept(Arrays.copyOfRange(bytes, from, from + length));
          }
        };
    try (Output output = new Output(chunked, CHUNK_BYTES)) {
      kryo(loader).writeClassAndObject(output, value);
    } catch (KryoException e) {
      throw new WeftException(
          ErrorCode.UNSUPPORTED_RECORD, "The value cannot be written: " + e.getMessage(), e);
    }
  }

  /** Returns the object whose chunks {@code chunks} gives, each a {@code byte[]}. */
  @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer than an Enumeration.
  public static @Nullable Object read(Iterator<?> chunks, ClassLoader loader) {
    Enumeration<InputStream> streams =
        new Enumeration<>() {
          @Override
          public boolean hasMoreElements() {
            return chunks.hasNext();
          }

          @Override
          public InputStream nextElement() {
            return new ByteArrayInputStream((byte[]) chunks.next());
          }
        };
    return kryo(loader)
        .readClassAndObject(new Input(new SequenceInputStream(streams), CHUNK_BYTES));
  }

  private static Kryo kryo(ClassLoader loader) {
    Kryo kryo = new FaithfulKryo(new DefaultClassResolver());
    kryo.setClassLoader(loader);
    return kryo;
  }
}
