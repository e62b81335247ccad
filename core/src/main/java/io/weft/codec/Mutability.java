package io.weft.codec;

import io.weft.Pair;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How far a change can reach into an object, as far as its class tells. */
public enum Mutability {
  /** It never changes. */
  NONE,
  /** It may change, but cannot refer to anything else that may. */
  SHALLOW,
  /** It may refer to objects that change. */
  DEEP;

  private static final Set<Class<?>> JDK_VALUES =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class);

  private static final ClassValue<Mutability> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected Mutability computeValue(Class<?> type) {
          return ofClass(type);
        }
      };

  public static Mutability of(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Long
        || value instanceof Double) {
      return NONE;
    } else if (value instanceof Pair<?, ?> pair) {
      return of(pair.key()) == NONE && of(pair.value()) == NONE ? NONE : DEEP;
    }
    return OF_CLASS.get(value.getClass());
  }

  private static Mutability ofClass(Class<?> type) {
    if (isValue(type)) {
      return NONE;
    } else if (type.isArray()) {
      return isValue(type.getComponentType()) ? SHALLOW : DEEP;
    }
    List<Field> fields = References.fieldsOf(type);
    if (!fields.stream().map(Field::getType).allMatch(Mutability::isValue)) {
      return DEEP;
    }
    return fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()))
        ? NONE
        : SHALLOW;
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || Enum.class.isAssignableFrom(type)
        || JDK_VALUES.contains(type)
        || (type.getPackageName().equals("java.time")
            && Modifier.isFinal(type.getModifiers())
            && !type.isArray());
  }
}
