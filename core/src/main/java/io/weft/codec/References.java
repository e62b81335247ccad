package io.weft.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The objects that an object refers to, as far as the JDK lets them be seen. */
public final class References {
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            for (Field field : level.getDeclaredFields()) {
              if (!Modifier.isStatic(field.getModifiers())) {
                fields.add(field);
              }
            }
          }
          return List.copyOf(fields);
        }
      };

  private static final ClassValue<List<Field>> READABLE_REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return fieldsOf(type).stream()
              .filter(field -> !field.getType().isPrimitive() && field.trySetAccessible())
              .toList();
        }
      };

  private References() {}

  /** Returns the instance fields of {@code type}, inherited ones included. */
  public static List<Field> fieldsOf(Class<?> type) {
    return FIELDS.get(type);
  }

  /** Returns whether {@code owner} keeps its elements in fields of the JDK. */
  public static boolean isJdkContainer(Object owner) {
    return (owner instanceof Collection || owner instanceof Map) && Shape.isInJdk(owner.getClass());
  }

  /** Visits each non-null reference with its field, or with null for a container's element. */
  public static void forEach(Object owner, BiConsumer<@Nullable Field, Object> visitor) {
    if (owner instanceof Object[] array) {
      visitAll(Arrays.asList(array), visitor);
    } else if (owner instanceof Optional<?> optional) {
      optional.ifPresent(value -> visitor.accept(null, value));
    } else if (owner instanceof Map<?, ?> map && isJdkContainer(map)) {
      visitAll(map.keySet(), visitor);
      visitAll(map.values(), visitor);
    } else if (owner instanceof Collection<?> collection && isJdkContainer(collection)) {
      visitAll(collection, visitor);
    } else {
      for (Field field : READABLE_REFERENCES.get(owner.getClass())) {
        Object value = read(field, owner);
        if (value != null) {
          visitor.accept(field, value);
        }
      }
    }
  }

  private static void visitAll(
      Collection<?> elements, BiConsumer<@Nullable Field, Object> visitor) {
    for (Object element : elements) {
      if (element != null) {
        visitor.accept(null, element);
      }
    }
  }

  private static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("The field was made accessible: " + field, e);
    }
  }
}
