package io.weft.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultClassResolver;
import io.weft.ErrorCode;
import io.weft.WeftException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Runs Kryo over one object at a time. A program that never needs Kryo never loads it. */
final class ObjectGraphs {
  /** Larger buffers are dropped after use, so that one huge record does not stay in memory. */
  private static final int KEPT_BUFFER_BYTES = 1 << 20;

  private static final byte[] NO_BYTES = {};

  /** A stack, because writing an object can walk a {@link Group}, which reads others. */
  private static final ThreadLocal<Deque<ObjectGraphs>> IDLE =
      ThreadLocal.withInitial(ArrayDeque::new);

  private final ScopedClasses classes = new ScopedClasses();
  private final Kryo kryo = new FaithfulKryo(classes);
  private final Output output = new Output(256, -1);
  private final Input input = new Input();

  private ObjectGraphs() {}

  static void write(Object value, Encoder encoder) {
    ObjectGraphs graphs = borrow(encoder.scope());
    Output output = graphs.output;
    try {
      output.reset();
      graphs.kryo.writeClassAndObject(output, value);
    } catch (KryoException e) {
      throw refusal("A record of " + value.getClass().getName() + " cannot be written", e);
    }
    encoder.writeCount(output.position());
    encoder.writeBytes(output.getBuffer(), 0, output.position());
    if (output.getBuffer().length <= KEPT_BUFFER_BYTES) {
      IDLE.get().push(graphs);
    }
  }

  static Object read(Decoder decoder) {
    ObjectGraphs graphs = borrow(decoder.scope());
    int length = decoder.readCount();
    graphs.input.setBuffer(decoder.bytes(), decoder.advance(length), length);
    try {
      Object value = graphs.kryo.readClassAndObject(graphs.input);
      graphs.input.setBuffer(NO_BYTES);
      IDLE.get().push(graphs);
      return value;
    } catch (KryoException e) {
      throw refusal("A record cannot be read back", e);
    }
  }

  private static ObjectGraphs borrow(Scope scope) {
    ObjectGraphs idle = IDLE.get().poll();
    ObjectGraphs graphs = idle != null ? idle : new ObjectGraphs();
    graphs.classes.scope = scope;
    graphs.kryo.setClassLoader(scope.loader());
    return graphs;
  }

  private static WeftException refusal(String what, KryoException e) {
    Throwable root = e;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = root instanceof KryoException ? root.getMessage() : root.toString();
    return new WeftException(ErrorCode.UNSUPPORTED_RECORD, what + ": " + reason, e);
  }

  /** Names classes by their ids in the scope, where Kryo would spell them out in every record. */
  private static final class ScopedClasses extends DefaultClassResolver {
    private @Nullable Scope scope;

    @Override
    protected void writeName(
        Output output, @SuppressWarnings("rawtypes") Class type, Registration registration) {
      Shape shape = Shape.of(registration.getType());
      requireNonNull(scope).add(shape);
      output.writeByte(NAME + 2); // Kryo's mark for a class that was not registered.
      output.writeInt(shape.id());
    }

    @Override
    protected Registration readName(Input input) {
      return kryo.getRegistration(requireNonNull(scope).shape(input.readInt()).type());
    }
  }
}
