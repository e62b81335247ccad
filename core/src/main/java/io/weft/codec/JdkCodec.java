package io.weft.codec;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import java.util.UUID;

/** Canonical codecs for the JDK's small value classes that are common in keys. */
enum JdkCodec implements Codec {
  BYTE(Byte.class),
  SHORT(Short.class),
  CHARACTER(Character.class),
  FLOAT(Float.class),
  OPTIONAL(Optional.class),
  LOCAL_DATE(LocalDate.class),
  LOCAL_DATE_TIME(LocalDateTime.class),
  INSTANT(Instant.class),
  UNIQUE_ID(UUID.class);

  private final Class<?> type;

  JdkCodec(Class<?> type) {
    this.type = type;
  }

  static Optional<Codec> of(Class<?> type) {
    for (JdkCodec codec : values()) {
      if (codec.type == type) {
        return Optional.of(codec);
      }
    }
    return Optional.empty();
  }

  @Override
  public void write(Object value, Encoder encoder) {
    switch (this) {
      case BYTE, SHORT -> encoder.writeInt(((Number) value).intValue());
      case CHARACTER -> encoder.writeInt((Character) value);
      case FLOAT -> encoder.writeInt(Float.floatToIntBits((Float) value));
      case OPTIONAL -> encoder.write(((Optional<?>) value).orElse(null));
      case LOCAL_DATE -> encoder.writeLong(((LocalDate) value).toEpochDay());
      case LOCAL_DATE_TIME -> {
        encoder.writeLong(((LocalDateTime) value).toLocalDate().toEpochDay());
        encoder.writeLong(((LocalDateTime) value).toLocalTime().toNanoOfDay());
      }
      case INSTANT -> {
        Instant instant = (Instant) value;
        encoder.writeLong(instant.getEpochSecond());
        encoder.writeInt(instant.getNano());
      }
      case UNIQUE_ID -> {
        encoder.writeLong(((UUID) value).getMostSignificantBits());
        encoder.writeLong(((UUID) value).getLeastSignificantBits());
      }
    }
  }

  @Override
  public Object read(Decoder decoder) {
    return switch (this) {
      case BYTE -> (byte) decoder.readInt();
      case SHORT -> (short) decoder.readInt();
      case CHARACTER -> (char) decoder.readInt();
      case FLOAT -> Float.intBitsToFloat(decoder.readInt());
      case OPTIONAL -> Optional.ofNullable(decoder.read());
      case LOCAL_DATE -> LocalDate.ofEpochDay(decoder.readLong());
      case LOCAL_DATE_TIME ->
          LocalDate.ofEpochDay(decoder.readLong())
              .atTime(LocalTime.ofNanoOfDay(decoder.readLong()));
      case INSTANT -> Instant.ofEpochSecond(decoder.readLong(), decoder.readInt());
      case UNIQUE_ID -> new UUID(decoder.readLong(), decoder.readLong());
    };
  }
}
