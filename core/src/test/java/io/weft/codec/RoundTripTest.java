package io.weft.codec;

import static io.weft.codec.Values.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorCode;
import io.weft.codec.Values.Reading;
import io.weft.codec.Values.Suit;
import io.weft.function.Function;
import io.weft.function.SerializableComparator;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
  private record Basket(List<String> items, Map<String, Suit> owners, Set<Integer> view) {}

  /** Its accessor gives something other than its field. */
  private record Price(long cents) {
    @Override
    public long cents() {
      return cents * 2;
    }
  }

  private record Percent(String label, double value) {
    Percent {
      label = label.strip();
      value *= 100;
    }
  }

  /** Is not Serializable, and has no constructor without parameters. */
  private static final class Box {
    Object content;

    Box(Object content) {
      this.content = content;
    }
  }

  private static final class Restored implements Serializable {
    final String text = "abc";
    transient int length;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      length = text.length();
    }
  }

  private static final class Labelled extends ArrayList<String> {
    String label;
  }

  /** A value inside a plain class is written by other code than one that stands alone. */
  private static <T> List<T> copies(T value) {
    return Arrays.asList(copy(value), Erased.<T>cast(copy(new Box(value)).content));
  }

  @Test
  void aStreamMayMixClassesAndHoldNulls() {
    List<Object> values = Values.many(5_000, 1);
    assertThat(copies(values)).containsExactly(values, values);
  }

  static Stream<Object> equalAfterwards() {
    ZonedDateTime secondHalfPastTwo =
        Instant.parse("2026-10-25T01:30:00Z").atZone(ZoneId.of("Europe/Berlin"));
    return Stream.of(
        "\uDC00 lone \uD800",
        Long.MIN_VALUE,
        Integer.MIN_VALUE,
        new Basket(List.of("a"), Map.of("b", Suit.HEARTS), Collections.unmodifiableSet(Set.of(1))),
        new Price(100),
        secondHalfPastTwo,
        secondHalfPastTwo.withEarlierOffsetAtOverlap(),
        OffsetDateTime.MAX,
        Instant.MIN,
        LocalTime.MAX,
        Duration.ofNanos(-1),
        Period.of(1, -2, 3),
        YearMonth.of(-5, 2),
        MonthDay.of(2, 29),
        Clock.system(ZoneId.of("Asia/Tokyo")),
        Timestamp.from(Instant.ofEpochSecond(1, 123_456_789)),
        new BigDecimal("-1234567890123456789012345.600"),
        BigInteger.TWO.pow(64),
        BitSet.valueOf(new long[] {5, 0, -1}),
        Locale.forLanguageTag("sr-Latn-RS"),
        URI.create("file:///a%20b"),
        OptionalInt.of(1),
        OptionalLong.empty(),
        OptionalDouble.of(-0.0),
        EnumSet.of(Suit.HEARTS),
        new EnumMap<>(Map.of(Suit.CLUBS, 1)),
        new HashMap<>(Map.of(1, new Reading(1, 2, null))).entrySet().iterator().next(),
        List.of(1, 2, 3).subList(1, 2),
        Suit.class);
  }

  @ParameterizedTest
  @MethodSource
  void equalAfterwards(Object value) {
    assertThat(copies(value)).containsExactly(value, value);
  }

  @Test
  void arraysKeepTheirClassAndContent() {
    Object[] arrays = {
      new byte[] {-1, 0},
      new int[] {Integer.MIN_VALUE},
      new long[] {Long.MAX_VALUE, -1},
      new double[] {-0.0, Double.NaN},
      new float[] {1.5f},
      new char[] {'\uD800'},
      new boolean[0],
      new String[][] {{"a", null}, null},
      new Suit[] {Suit.HEARTS},
      new List<?>[] {List.of(1)}
    };
    for (Object array : arrays) {
      assertThat(copies(array))
          .allSatisfy(each -> assertThat(each).isEqualTo(array).hasSameClassAs(array));
    }
  }

  @Test
  void sortedCollectionsKeepTheirComparators() {
    SortedSet<String> set = new TreeSet<>(Comparator.reverseOrder());
    set.addAll(List.of("a", "c"));
    SortedSet<String> setCopy = copy(Collections.unmodifiableSortedSet(set));
    setCopy.add("b");
    assertThat(setCopy).containsExactly("c", "b", "a");

    SerializableComparator<Price> dearestFirst = (a, b) -> Long.compare(b.cents(), a.cents());
    PriorityQueue<Price> queue = new PriorityQueue<>(dearestFirst);
    queue.addAll(List.of(new Price(1), new Price(3), new Price(2)));
    assertThat(Stream.generate(copy(queue)::poll).limit(3))
        .containsExactly(new Price(3), new Price(2), new Price(1));
  }

  @Test
  void readObjectIsCalled() {
    assertThat(copies(new Restored())).extracting(each -> each.length).containsExactly(3, 3);
  }

  @Test
  void aCollectionsSubclassKeepsItsFields() {
    Labelled list = new Labelled();
    list.label = "fruit";
    list.add("fig");
    assertThat(copy(list).label).isEqualTo("fruit");
    assertThat(copy(list)).containsExactly("fig");
  }

  @Test
  void cyclesSurvive() {
    Box box = new Box(null);
    box.content = List.of(box);
    Box boxCopy = copy(box);
    assertThat(((List<?>) boxCopy.content).get(0)).isSameAs(boxCopy).isNotSameAs(box);
  }

  @Test
  void aLambdaKeepsWhatItCaptured() throws Exception {
    int offset = Suit.values().length;
    Function<Integer, Integer> add = number -> number + offset;
    for (Function<Integer, Integer> each : copies(add)) {
      assertThat(each.call(1)).isEqualTo(3);
    }
  }

  @Test
  void aHugeRecordNeedsNoSetting() {
    byte[] huge = new byte[70 << 20];
    huge[huge.length - 1] = 7;
    assertThat(Arrays.mismatch((byte[]) copy(new Box(huge)).content, huge)).isEqualTo(-1);
  }

  @Test
  void aRecordsConstructorMayTidyItsFieldsButNotChangeThemAgain() {
    assertThat(copy(new Percent(" none ", 0))).isEqualTo(new Percent("none", 0));
    assertThatThrownBy(() -> copy(new Percent("half", 0.5)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_RECORD)
        .hasMessageContaining("RoundTripTest$Percent changes 'value'");
  }

  @Test
  void whatCannotBeWrittenIsRefusedByName() {
    assertThatThrownBy(() -> copy(new Box(Pattern.compile("a").matcher("a"))))
        .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED_RECORD)
        .hasMessageContainingAll("RoundTripTest$Box", "Matcher is not Serializable");
    assertThat(copy(new Box("the next record")).content).isEqualTo("the next record");
  }
}
