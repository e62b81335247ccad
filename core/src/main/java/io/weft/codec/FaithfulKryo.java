package io.weft.codec;

import com.esotericsoftware.kryo.ClassResolver;
import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.KryoSerializable;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.ClosureSerializer;
import com.esotericsoftware.kryo.serializers.FieldSerializer;
import com.esotericsoftware.kryo.serializers.FieldSerializer.FieldSerializerConfig;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * A Kryo that uses its own serializers only where they lose nothing. Left alone, it would skip
 * {@code readObject}, drop the fields of a collection's subclass, and fail on the JDK's views.
 */
final class FaithfulKryo extends Kryo {
  private static final Set<Class<?>> KEPT_WHOLE_BY_KRYO =
      Set.of(
          Object.class,
          Class.class,
          BigDecimal.class,
          BigInteger.class,
          BitSet.class,
          Optional.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          StringBuilder.class,
          ArrayDeque.class,
          ArrayList.class,
          LinkedList.class,
          PriorityQueue.class,
          HashSet.class,
          LinkedHashSet.class,
          TreeSet.class,
          HashMap.class,
          LinkedHashMap.class,
          TreeMap.class,
          ConcurrentHashMap.class);

  private static final Set<String> SERIALIZATION_HOOKS =
      Set.of("readObject", "writeObject", "readResolve", "writeReplace", "readExternal");

  FaithfulKryo(ClassResolver classes) {
    super(classes, new MapReferenceResolver());
    setRegistrationRequired(false);
    setOptimizedGenerics(false);
    setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    register(ClosureSerializer.Closure.class, new JavaSerializer());
  }

  @Override
  @SuppressWarnings("rawtypes")
  public Serializer getDefaultSerializer(Class type) {
    Optional<PartsSerializer> byParts = PartsSerializer.of(type);
    if (byParts.isPresent()) {
      return byParts.get();
    } else if (Group.class.isAssignableFrom(type) || Shape.isHiddenCollection(type)) {
      return new StandInSerializer();
    } else if (isKeptWholeByKryo(type)) {
      return super.getDefaultSerializer(type);
    } else if (hasPlainFields(type)) {
      FieldSerializerConfig config = new FieldSerializerConfig();
      config.setIgnoreSyntheticFields(false); // What inner classes capture.
      return new FieldSerializer<>(this, type, config);
    } else if (Serializable.class.isAssignableFrom(type)) {
      return new JavaSerializer();
    }
    throw new KryoException(
        type.getName() + " is not Serializable, and the JDK does not let its fields be read");
  }

  private static boolean isKeptWholeByKryo(Class<?> type) {
    return type.isArray()
        || Enum.class.isAssignableFrom(type)
        || KEPT_WHOLE_BY_KRYO.contains(type)
        || isTimeValue(type)
        || KryoSerializable.class.isAssignableFrom(type)
        || type.isAnnotationPresent(DefaultSerializer.class);
  }

  private static boolean isTimeValue(Class<?> type) {
    return type.getPackageName().equals("java.time")
        && Stream.of(TemporalAccessor.class, TemporalAmount.class, ZoneId.class)
            .anyMatch(kind -> kind.isAssignableFrom(type));
  }

  /** Returns whether copying the fields of {@code type} is possible, and is all that it takes. */
  private static boolean hasPlainFields(Class<?> type) {
    boolean serializable = Serializable.class.isAssignableFrom(type);
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      if (serializable && declaresHook(level)) {
        return false;
      }
      if (Shape.isInJdk(level) && (level == type || declaresState(level))) {
        return false;
      }
    }
    return true;
  }

  private static boolean declaresHook(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .anyMatch(method -> SERIALIZATION_HOOKS.contains(method.getName()));
  }

  /** The transient fields of the JDK's abstract classes are counters and caches, not state. */
  private static boolean declaresState(Class<?> type) {
    int ignored =
        Modifier.STATIC | (Modifier.isAbstract(type.getModifiers()) ? Modifier.TRANSIENT : 0);
    return Arrays.stream(type.getDeclaredFields())
        .anyMatch(field -> (field.getModifiers() & ignored) == 0);
  }
}
