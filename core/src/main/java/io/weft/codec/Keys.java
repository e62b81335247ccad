package io.weft.codec;

import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.WeftException;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hashing and equality of keys by value, alike in every JVM. They follow {@code equals}, except
 * that arrays count by content at any depth.
 */
public final class Keys {
  /** What decides the equality of a class's instances. */
  private enum Kind {
    ENUM,
    CLASS,
    OPTIONAL,
    ARRAY,
    LIST,
    SET,
    MAP,
    ENTRY,
    RECORD,
    OWN_METHODS,
    IDENTITY
  }

  /**
   * How the instances of a class are compared.
   *
   * @param mayDeviate whether it is a collection with an {@code equals} from outside the JDK
   */
  private record Rule(Kind kind, boolean mayDeviate) {}

  private static final ClassValue<Rule> RULES =
      new ClassValue<>() {
        @Override
        protected Rule computeValue(Class<?> type) {
          Kind kind = kindOfClass(type);
          return new Rule(
              kind,
              EnumSet.of(Kind.LIST, Kind.SET, Kind.MAP, Kind.ENTRY).contains(kind)
                  && !Shape.isInJdk(declarer(type, "equals", Object.class)));
        }
      };

  private Keys() {}

  /**
   * Returns the hash of {@code key}. For strings and boxed numbers it is their {@code hashCode}.
   *
   * @throws WeftException if the key holds an object that is equal only to itself
   */
  public static int hash(@Nullable Object key) {
    if (key instanceof String string) {
      return string.hashCode();
    } else if (key instanceof Long number) {
      return number.hashCode();
    } else if (key instanceof Integer number) {
      return number;
    } else if (key instanceof Pair<?, ?> pair) {
      return (int) Bytes.mix(Bytes.mix(1, hash(pair.key())), hash(pair.value()));
    }
    return key == null ? 0 : hashOther(key);
  }

  /** Returns whether {@code a} and {@code b} are one key. */
  public static boolean equal(@Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return a == b;
    }
    Kind kind = kindOf(a);
    if (kind != kindOf(b)) {
      return false;
    }
    return switch (kind) {
      case ENUM, CLASS, OWN_METHODS, IDENTITY -> a.equals(b);
      case OPTIONAL, LIST, ENTRY -> equalInOrder(parts(kind, a), parts(kind, b));
      case RECORD -> a.getClass() == b.getClass() && equalInOrder(parts(kind, a), parts(kind, b));
      case ARRAY ->
          (a instanceof Object[] && b instanceof Object[])
              ? equalInOrder(parts(kind, a), parts(kind, b))
              : Objects.deepEquals(a, b);
      case SET, MAP -> tally(parts(kind, a)).equals(tally(parts(kind, b)));
    };
  }

  /** Wraps a key so that the JDK's collections compare it by value. */
  public record ByValue(@Nullable Object key) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ByValue that && equal(key, that.key);
    }

    @Override
    public int hashCode() {
      return hash(key);
    }
  }

  static WeftException unstableHash(@Nullable Object key) {
    Set<String> suspects = new LinkedHashSet<>();
    addSuspects(key, suspects);
    return new WeftException(
        ErrorCode.UNSUPPORTED_KEY,
        String.join(" or ", suspects)
            + " cannot be a key: its hashCode differs between copies or between JVMs, so equal keys"
            + " would not meet. That happens when hashCode rests on an enum, an array or a"
            + " transient field. Make the class a record, or hash the enum's name().");
  }

  private static void addSuspects(@Nullable Object key, Set<String> suspects) {
    if (key == null) {
      return;
    }
    Kind kind = kindOf(key);
    if (kind != Kind.OWN_METHODS) {
      parts(kind, key).forEach(part -> addSuspects(part, suspects));
    } else if (!key.getClass().getPackageName().equals("java.lang")) {
      suspects.add(key.getClass().getName());
    }
  }

  private static int hashOther(Object key) {
    Kind kind = kindOf(key);
    return switch (kind) {
      case OWN_METHODS -> key.hashCode();
      case ENUM -> ((Enum<?>) key).name().hashCode();
      case CLASS -> ((Class<?>) key).getName().hashCode();
      case ARRAY ->
          key instanceof byte[] bytes ? Arrays.hashCode(bytes) : hashInOrder(parts(kind, key));
      case OPTIONAL, LIST, ENTRY, RECORD -> hashInOrder(parts(kind, key));
      case SET, MAP -> parts(kind, key).stream().mapToInt(Keys::hash).sum();
      case IDENTITY ->
          throw new WeftException(
              ErrorCode.UNSUPPORTED_KEY,
              key.getClass().getName()
                  + " cannot be a key or part of one: it does not define both equals and hashCode,"
                  + " so no two instances would be grouped. Define them, or make it a record.");
    };
  }

  /** Returns the values that {@code key} is made of. */
  private static Collection<? extends @Nullable Object> parts(Kind kind, Object key) {
    return switch (kind) {
      case ENUM, CLASS, OWN_METHODS, IDENTITY -> List.of();
      case OPTIONAL -> ((Optional<?>) key).stream().toList();
      case LIST, SET -> (Collection<?>) key;
      case ARRAY ->
          key instanceof Object[] objects
              ? Arrays.asList(objects)
              : IntStream.range(0, Array.getLength(key)).mapToObj(i -> Array.get(key, i)).toList();
      case MAP -> ((Map<?, ?>) key).entrySet().stream().map(Keys::pairOf).toList();
      case ENTRY -> List.of(pairOf((Map.Entry<?, ?>) key));
      case RECORD -> Arrays.asList(RecordCodec.of(key.getClass()).components(key));
    };
  }

  private static Pair<?, ?> pairOf(Map.Entry<?, ?> entry) {
    return Erased.pair(entry.getKey(), entry.getValue());
  }

  private static int hashInOrder(Collection<? extends @Nullable Object> parts) {
    long hash = 1;
    for (Object part : parts) {
      hash = Bytes.mix(hash, hash(part));
    }
    return (int) hash;
  }

  private static boolean equalInOrder(
      Collection<? extends @Nullable Object> a, Collection<? extends @Nullable Object> b) {
    if (a.size() != b.size()) {
      return false;
    }
    Iterator<? extends @Nullable Object> others = b.iterator();
    for (Object part : a) {
      if (!equal(part, others.next())) {
        return false;
      }
    }
    return true;
  }

  private static Map<ByValue, Long> tally(Collection<? extends @Nullable Object> parts) {
    return parts.stream().collect(Collectors.groupingBy(ByValue::new, Collectors.counting()));
  }

  private static Kind kindOf(Object key) {
    Rule rule = RULES.get(key.getClass());
    return rule.mayDeviate() && !key.equals(plainCopy(key)) ? Kind.OWN_METHODS : rule.kind();
  }

  /** A library's collection equals this copy. One whose {@code equals} means more does not. */
  private static Object plainCopy(Object key) {
    if (key instanceof List<?> list) {
      return new ArrayList<>(list);
    } else if (key instanceof Set<?> set) {
      return new HashSet<>(set);
    }
    return key instanceof Map<?, ?> map
        ? new HashMap<>(map)
        : new AbstractMap.SimpleEntry<>((Map.Entry<?, ?>) key);
  }

  private static Kind kindOfClass(Class<?> type) {
    if (Enum.class.isAssignableFrom(type)) {
      return Kind.ENUM;
    } else if (type == Class.class) {
      return Kind.CLASS;
    } else if (type == Optional.class) {
      return Kind.OPTIONAL;
    } else if (type.isArray()) {
      return Kind.ARRAY;
    } else if (List.class.isAssignableFrom(type) || Group.class.isAssignableFrom(type)) {
      return Kind.LIST;
    } else if (Set.class.isAssignableFrom(type)) {
      return Kind.SET;
    } else if (Map.class.isAssignableFrom(type)) {
      return Kind.MAP;
    } else if (type.isRecord() && RecordCodec.of(type).keepsGeneratedEquals()) {
      return Kind.RECORD;
    } else if (Map.Entry.class.isAssignableFrom(type)) {
      return Kind.ENTRY;
    }
    return declarer(type, "equals", Object.class) != Object.class
            && declarer(type, "hashCode") != Object.class
        ? Kind.OWN_METHODS
        : Kind.IDENTITY;
  }

  private static Class<?> declarer(Class<?> type, String method, Class<?>... parameters) {
    try {
      return type.getMethod(method, parameters).getDeclaringClass();
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Every class has " + method, e);
    }
  }
}
