package io.weft.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes a collection whose class no program can name as the standard one of its interface. */
final class StandInSerializer extends Serializer<Object> {
  @Override
  public void write(Kryo kryo, Output output, Object collection) {
    kryo.writeClassAndObject(output, standInFor(collection));
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<?> type) {
    return kryo.readClassAndObject(input);
  }

  @SuppressWarnings("JdkObsolete") // Only LinkedList is a Deque that holds nulls.
  private static Object standInFor(Object collection) {
    if (collection instanceof SortedMap<?, ?> map) {
      return new TreeMap<>(map);
    } else if (collection instanceof Map<?, ?> map) {
      return new LinkedHashMap<>(map);
    } else if (collection instanceof SortedSet<?> set) {
      return new TreeSet<>(set);
    } else if (collection instanceof Set<?> set) {
      return new LinkedHashSet<>(set);
    } else if (collection instanceof Queue<?> queue) {
      return new LinkedList<>(queue);
    }
    return new ArrayList<>((Collection<?>) collection);
  }
}
