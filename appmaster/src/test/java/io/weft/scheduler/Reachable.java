package io.weft.scheduler;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what an object keeps alive, through Weft's own classes and through collections. */
public final class Reachable {
  private Reachable() {}

  /** Returns the objects that can be reached from {@code root}. */
  public static List<Object> from(Object root) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Object> found = new ArrayList<>(List.of(root));
    for (int i = 0; i < found.size(); i++) {
      partsOf(found.get(i)).filter(part -> part != null && seen.add(part)).forEach(found::add);
    }
    return found;
  }

  private static Stream<?> partsOf(Object object) {
    if (object instanceof Collection<?> collection) {
      return collection.stream();
    } else if (object instanceof Map<?, ?> map) {
      return Stream.concat(map.keySet().stream(), map.values().stream());
    } else if (object instanceof Optional<?> optional) {
      return optional.stream();
    } else if (!object.getClass().getName().startsWith("io.weft.")) {
      return Stream.empty();
    }
    return Stream.of(object.getClass().getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
        .map(field -> read(field, object));
  }

  private static Object read(Field field, Object object) {
    try {
      field.setAccessible(true);
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
