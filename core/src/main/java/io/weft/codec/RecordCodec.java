package io.weft.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weft.ErrorCode;
import io.weft.WeftException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a record's fields in order, and rebuilds it through its canonical constructor. */
final class RecordCodec implements Codec {
  /** So many instances show what a constructor does, and checking them all would cost too much. */
  private static final int CHECKED_INSTANCES = 1_000;

  private final Class<?> type;
  private final Field[] fields;
  private final Constructor<?> constructor;
  private @Nullable Boolean keepsGeneratedEquals;

  /** Threads may race on it, and so check a few more. */
  private int checkedInstances;

  RecordCodec(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    this.fields = new Field[components.length];
    Class<?>[] types = new Class<?>[components.length];
    try {
      for (int i = 0; i < components.length; i++) {
        fields[i] = type.getDeclaredField(components[i].getName());
        fields[i].setAccessible(true);
        types[i] = components[i].getType();
      }
      this.constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
    } catch (ReflectiveOperationException e) {
      throw unreachable(e);
    }
  }

  static RecordCodec of(Class<?> record) {
    return (RecordCodec) Shape.of(record).codec();
  }

  @Override
  public void write(Object value, Encoder encoder) {
    if (encoder.inCanonicalKey() && !keepsGeneratedEquals()) {
      encoder.markLoose();
    }
    try {
      for (Field field : fields) {
        Class<?> kind = field.getType();
        if (kind == long.class) {
          encoder.writeLong(field.getLong(value));
        } else if (kind == int.class) {
          encoder.writeInt(field.getInt(value));
        } else if (kind == double.class) {
          encoder.writeDouble(field.getDouble(value));
        } else {
          encoder.write(field.get(value));
        }
      }
    } catch (IllegalAccessException e) {
      throw unreachable(e);
    }
  }

  @Override
  public Object read(Decoder decoder) {
    @Nullable Object[] arguments = new Object[fields.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = decoder.read();
    }
    return construct(arguments);
  }

  /** Returns the record that has these {@link #components}. */
  Object construct(@Nullable Object[] arguments) {
    try {
      Object record = constructor.newInstance(arguments);
      if (checkedInstances < CHECKED_INSTANCES) {
        checkUnchanged(arguments, components(record));
        checkedInstances++;
      }
      return record;
    } catch (InvocationTargetException e) {
      throw new WeftException(
          ErrorCode.UNSUPPORTED_RECORD,
          "The constructor of %s refuses the fields of one of its own instances: %s"
              .formatted(type.getName(), e.getCause()),
          e);
    } catch (ReflectiveOperationException e) {
      throw unreachable(e);
    }
  }

  /** Returns the values of the fields of {@code record}. */
  @Nullable Object[] components(Object record) {
    @Nullable Object[] values = new Object[fields.length];
    try {
      for (int i = 0; i < values.length; i++) {
        values[i] = fields[i].get(record);
      }
    } catch (IllegalAccessException e) {
      throw unreachable(e);
    }
    return values;
  }

  /** Returns whether two instances are equal just when their fields are. */
  boolean keepsGeneratedEquals() {
    Boolean known = keepsGeneratedEquals;
    if (known == null) {
      known = hasGeneratedEquals(type);
      keepsGeneratedEquals = known;
    }
    return known;
  }

  /** Only primitives and strings are compared: any other field may be a defensive copy. */
  private void checkUnchanged(@Nullable Object[] given, @Nullable Object[] kept) {
    for (int i = 0; i < given.length; i++) {
      Object value = given[i];
      if ((value instanceof String || fields[i].getType().isPrimitive())
          && !Objects.equals(value, kept[i])) {
        throw new WeftException(
            ErrorCode.UNSUPPORTED_RECORD,
            ("The constructor of %s changes '%s' each time that it is called, so a copy would differ"
                    + " from its original. Convert the value in a static factory method instead.")
                .formatted(type.getName(), fields[i].getName()));
      }
    }
  }

  /**
   * Reflection cannot tell the compiler's {@code equals} from a final one written by hand. But only
   * the compiler's links to a call site of the type (record, Object) to boolean.
   */
  private static boolean hasGeneratedEquals(Class<?> type) {
    String path = type.getName().replace('.', '/');
    try (InputStream classFile = type.getResourceAsStream("/" + path + ".class")) {
      return classFile != null
          && Modifier.isFinal(type.getMethod("equals", Object.class).getModifiers())
          && new String(classFile.readAllBytes(), UTF_8)
              .contains("(L" + path + ";Ljava/lang/Object;)Z");
    } catch (IOException | NoSuchMethodException e) {
      throw new IllegalStateException("Cannot inspect " + type.getName(), e);
    }
  }

  private IllegalStateException unreachable(ReflectiveOperationException cause) {
    return new IllegalStateException("Cannot reach the fields of " + type.getName(), cause);
  }
}
