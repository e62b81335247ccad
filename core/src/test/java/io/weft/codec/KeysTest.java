package io.weft.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.codec.Values.Reading;
import io.weft.codec.Values.Suit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class KeysTest {
  private final Scope scope = new Scope(Values.LOADER);
  private final Decoder decoder = new Decoder(scope);

  /** Its {@code equals} is final, as the compiler's is. */
  private record Name(String text) {
    @Override
    public final boolean equals(Object other) {
      return other instanceof Name that && text.equalsIgnoreCase(that.text);
    }

    @Override
    public final int hashCode() {
      return text.toLowerCase(Locale.ROOT).hashCode();
    }
  }

  /**
   * Writes its own {@code equals}, as a library's list does, and adds a label to it if it has one.
   */
  private static final class OwnList extends ArrayList<Integer> {
    private final String label;

    OwnList(String label) {
      super(List.of(1));
      this.label = label;
    }

    @Override
    public boolean equals(Object other) {
      return super.equals(other) && label.equals(other instanceof OwnList that ? that.label : "");
    }

    @Override
    public int hashCode() {
      return super.hashCode();
    }
  }

  private static final class NoEquals {}

  /** Its hash rests on an array's identity, as an enum's does in another JVM. */
  private static final class Unstable {
    private final int[] numbers = {1};

    @Override
    public boolean equals(Object other) {
      return other instanceof Unstable that && Arrays.equals(numbers, that.numbers);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(numbers);
    }
  }

  private byte[] encode(Object key) {
    Encoder encoder = new Encoder(scope);
    encoder.writeKeyField(key);
    byte[] bytes = encoder.bytes();
    return Arrays.copyOfRange(bytes, Fields.start(bytes, 0), Fields.end(bytes, 0));
  }

  private void assertOneKey(Object a, Object b, boolean expected) {
    byte[] x = encode(a);
    byte[] y = encode(b);
    assertThat(
            List.of(Keys.equal(a, b), EncodedKeys.equal(decoder, x, 0, x.length, y, 0, y.length)))
        .as("whether %s and %s are one key, as objects and as bytes", a, b)
        .isEqualTo(List.of(expected, expected));
    if (expected) {
      assertThat(Keys.hash(a)).isEqualTo(Keys.hash(b)).isEqualTo(Keys.hash(decoder.read(x, 0)));
      assertThat(EncodedKeys.hash(x, 0, x.length)).isEqualTo(EncodedKeys.hash(y, 0, y.length));
    }
  }

  /** Checks the two values by themselves, and inside all that a key can be made of. */
  private void assertOneKeyAtAnyDepth(Object a, Object b, boolean expected) {
    for (Function<Object, Object> wrap : wrappers()) {
      assertOneKey(wrap.apply(a), wrap.apply(b), expected);
    }
  }

  private static List<Function<Object, Object>> wrappers() {
    return List.of(
        part -> part,
        part -> Pair.of(1, part),
        part -> new Reading(1, 2, List.of(part)),
        part -> new Object[] {Optional.of(part)},
        part -> Set.of(part),
        part -> Map.of(1, part),
        part -> Map.entry(1, part));
  }

  @Test
  void keysAreOneJustWhenTheyAreEqual() {
    List<Object> keys = Values.many(150, 2);
    for (Object a : keys) {
      assertOneKey(a, Values.copy(a), true);
      keys.forEach(b -> assertOneKey(a, b, Objects.equals(a, b)));
    }
  }

  @Test
  void numbersDifferByClassAndBySignOfZeroButAllNansAreOne() {
    assertOneKeyAtAnyDepth(1, 1L, false);
    assertOneKeyAtAnyDepth(0.0, -0.0, false);
    assertOneKeyAtAnyDepth(Double.NaN, Double.longBitsToDouble(0xFFF8000000000001L), true);
  }

  @Test
  void loneSurrogatesStayApart() {
    assertOneKeyAtAnyDepth("\uD800", "\uD801", false);
    assertOneKeyAtAnyDepth("\uD800", "?", false);
  }

  @Test
  void collectionsCountByTheirElementsWhateverTheirClass() {
    assertOneKeyAtAnyDepth(List.of(1, 1), Collections.nCopies(2, 1), true);
    assertOneKeyAtAnyDepth(new ArrayList<>(List.of(1, 2)), List.of(2, 1), false);
    assertOneKeyAtAnyDepth(
        new LinkedHashSet<>(List.of(1, 2)), new LinkedHashSet<>(List.of(2, 1)), true);
    assertOneKeyAtAnyDepth(List.of(1), Set.of(1), false);
  }

  @Test
  void aCollectionWhoseEqualsMeansMoreThanItsElementsIsTakenAtItsWord() {
    assertOneKeyAtAnyDepth(new OwnList(""), List.of(1), true);
    assertOneKeyAtAnyDepth(new OwnList("a"), new OwnList("a"), true);
    assertOneKeyAtAnyDepth(new OwnList("a"), new OwnList("b"), false);
  }

  @Test
  void arraysCountByContent() {
    assertOneKeyAtAnyDepth(new byte[] {1, 2}, new byte[] {1, 2}, true);
    assertOneKeyAtAnyDepth(new byte[] {1, 2}, new byte[] {1, 3}, false);
    assertOneKeyAtAnyDepth(new char[][] {{'a'}}, new char[][] {{'a'}}, true);
    assertOneKeyAtAnyDepth(new String[] {"a"}, new Object[] {"a"}, true);
    assertOneKeyAtAnyDepth(new int[] {1}, new long[] {1}, false);
  }

  @Test
  void aRecordsOwnEqualsDecides() {
    assertOneKeyAtAnyDepth(new Name("Weft"), new Name("WEFT"), true);
    assertOneKeyAtAnyDepth(new Name("Aa"), new Name("b@"), false);
  }

  @Test
  void plainRecordsAreComparedWithoutDecoding() {
    assertThat(EncodedKeys.isLoose(encode(new Reading(1, 2, Pair.of("a", Suit.CLUBS))), 0))
        .isFalse();
  }

  @Test
  void anEnumHashesByItsNameWhichIsTheSameInEveryJvm() {
    for (Function<Object, Object> wrap : wrappers()) {
      assertThat(Keys.hash(wrap.apply(Suit.HEARTS))).isEqualTo(Keys.hash(wrap.apply("HEARTS")));
    }
  }

  @Test
  void aClassWithoutEqualsIsRefusedByName() {
    for (Function<Object, Object> wrap : wrappers()) {
      assertThatThrownBy(() -> encode(wrap.apply(new NoEquals())))
          .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_KEY)
          .hasMessageContainingAll("KeysTest$NoEquals", "equals and hashCode");
    }
  }

  @Test
  void aHashThatDiffersBetweenCopiesIsRefusedByName() {
    for (Function<Object, Object> wrap : wrappers()) {
      byte[] key = encode(wrap.apply(new Unstable()));
      assertThatThrownBy(() -> decoder.read(key, 0))
          .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_KEY)
          .hasMessageStartingWith(Unstable.class.getName() + " cannot be a key: its hashCode");
    }
  }
}
