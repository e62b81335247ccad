package io.weft.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.codec.KeyPrefixes.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyPrefixesTest {
  private final Scope scope = new Scope(Values.LOADER);
  private final KeyPrefixes prefixes = new KeyPrefixes(scope);

  @Test
  void numbersSortAsTheirPrefixesDo() {
    assertOrderIsKept(Kind.LONG, Values::number);
    assertOrderIsKept(Kind.INT, random -> (int) Values.number(random));
    assertOrderIsKept(Kind.DOUBLE, Values::fraction);
    assertOrderIsKept(Kind.DOUBLE, random -> Double.longBitsToDouble(random.nextLong()));
  }

  @Test
  void stringsSortByTheirPrefixesAndThenByLength() {
    assertOrderIsKept(Kind.LATIN1, random -> "a shared start" + Values.text(random, "\0aÿ"));
    assertOrderIsKept(Kind.STRING, random -> Values.text(random, "\0aÿ\u0100\uD800\uFFFF"));
  }

  @Test
  void keysOfSeveralClassesHaveNoPrefix() {
    assertThat(kindOf(List.of(1, 1L))).isEqualTo(Kind.OTHER);
    assertThat(kindOf(Arrays.asList("a", null))).isEqualTo(Kind.OTHER);
  }

  private <T extends Comparable<T>> void assertOrderIsKept(Kind kind, Function<Random, T> next) {
    Random random = new Random(3);
    List<T> keys = Stream.generate(() -> next.apply(random)).limit(500).toList();
    assertThat(kindOf(keys)).isEqualTo(kind);
    assertThat(keys.stream().sorted((a, b) -> compare(kind, encode(a), encode(b))).toList())
        .isEqualTo(keys.stream().sorted().toList());
  }

  private int compare(Kind kind, byte[] a, byte[] b) {
    int aLength = kind.isText() ? prefixes.length(a, 0) : 1;
    int bLength = kind.isText() ? prefixes.length(b, 0) : 1;
    for (int at = 0; at < Math.max(aLength, bLength); at += kind.charsPerPrefix()) {
      int order =
          Long.compareUnsigned(prefixes.prefix(kind, a, 0, at), prefixes.prefix(kind, b, 0, at));
      if (order != 0) {
        return order;
      }
    }
    return aLength - bLength;
  }

  private Kind kindOf(List<?> keys) {
    return keys.stream()
        .map(key -> KeyPrefixes.kindOf(encode(key), 0))
        .reduce(Kind.NONE, Kind::and);
  }

  /** The array ends with the key, so that reading beyond it fails. */
  private byte[] encode(Object key) {
    Encoder encoder = new Encoder(scope);
    encoder.write(key);
    return Arrays.copyOf(encoder.bytes(), encoder.size());
  }
}
