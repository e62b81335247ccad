package io.weft.codec;

import static io.weft.codec.Erased.cast;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.time.ZonedDateTime;
import java.util.AbstractMap.SimpleEntry;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a value as the parts that it is built from again. */
final class PartsSerializer extends Serializer<Object> {
  private final Function<Object, @Nullable Object[]> split;
  private final Function<@Nullable Object[], Object> build;

  private PartsSerializer(
      Function<Object, @Nullable Object[]> split, Function<@Nullable Object[], Object> build) {
    this.split = split;
    this.build = build;
  }

  /** Returns a serializer for those of such classes that Kryo would change or cannot reach. */
  static Optional<PartsSerializer> of(Class<?> type) {
    if (type.isRecord()) { // Kryo would store what the accessors give, which may not be the fields.
      RecordCodec codec = RecordCodec.of(type);
      return Optional.of(new PartsSerializer(codec::components, codec::construct));
    } else if (type == ZonedDateTime.class) { // Kryo would move the hour that autumn repeats.
      return ofTwo(ZonedDateTime::toInstant, ZonedDateTime::getZone, ZonedDateTime::ofInstant);
    } else if (type == UUID.class) {
      return ofTwo(UUID::getMostSignificantBits, UUID::getLeastSignificantBits, UUID::new);
    } else if (Map.Entry.class.isAssignableFrom(type) && Shape.isInJdk(type)) {
      return PartsSerializer.<Map.Entry<Object, Object>, Object, Object>ofTwo(
          Map.Entry::getKey,
          Map.Entry::getValue,
          type == SimpleImmutableEntry.class ? SimpleImmutableEntry::new : SimpleEntry::new);
    }
    return Optional.empty();
  }

  @Override
  public void write(Kryo kryo, Output output, Object value) {
    @Nullable Object[] parts = split.apply(value);
    output.writeVarInt(parts.length, true);
    for (Object part : parts) {
      kryo.writeClassAndObject(output, part);
    }
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<?> type) {
    @Nullable Object[] parts = new Object[input.readVarInt(true)];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = kryo.readClassAndObject(input);
    }
    return build.apply(parts);
  }

  private static <T, A, B> Optional<PartsSerializer> ofTwo(
      Function<T, A> first, Function<T, B> second, BiFunction<A, B, T> build) {
    return Optional.of(
        new PartsSerializer(
            value -> new Object[] {first.apply(cast(value)), second.apply(cast(value))},
            parts -> build.apply(cast(parts[0]), cast(parts[1]))));
  }
}
