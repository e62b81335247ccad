package io.weft.local;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.ErrorCode;
import io.weft.Pair;
import io.weft.Rdd;
import io.weft.WeftContext;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErrorMessagesTest {
  private static final WeftContext WEFT = Local.roomy();

  private final Rdd<Integer> numbers = WEFT.parallelize(List.of(0, 1), 1);
  @TempDir Path directory;

  private record Options(List<Object> sinks) implements Serializable {}

  private record Unprintable(int divisor) {
    @Override
    public String toString() {
      return "" + 1 / divisor;
    }
  }

  @AfterAll
  static void stop() {
    WEFT.close();
  }

  /** Returns the line after that of the call, as messages name it. */
  private static String nextLine() {
    return "ErrorMessagesTest.java:" + (new Throwable().getStackTrace()[1].getLineNumber() + 1);
  }

  private static AbstractThrowableAssert<?, ?> assertFails(ErrorCode code, ThrowingCallable call) {
    return assertThatThrownBy(call).hasFieldOrPropertyWithValue("code", code);
  }

  @Test
  void aFunctionsExceptionComesOnceWithItsLineAndTheInputs() throws IOException {
    Path file = Files.writeString(directory.resolve("a b.txt"), "1\r\n2\r\nthree\r\n4\r\n");
    String line = nextLine();
    Rdd<Integer> parsed = WEFT.textFile(file.toString()).map(text -> Integer.parseInt(text));

    assertFails(ErrorCode.USER_CODE_FAILED, parsed.filter(i -> i > 0).distinct()::count)
        .hasCauseInstanceOf(NumberFormatException.class)
        .message()
        .startsWith("java.lang.NumberFormatException: For input string: \"three\"")
        .containsOnlyOnce("NumberFormatException")
        .contains("(" + line + ")", "in map at " + line, file + ", line 3")
        .doesNotContain("io.weft.executor");
  }

  @Test
  void aLaterSplitNamesTheByteAtWhichTheLineStarts() throws IOException {
    Path file = Files.writeString(directory.resolve("a"), "1\n".repeat(50) + "x\n");
    assertFails(
            ErrorCode.USER_CODE_FAILED,
            WEFT.textFile(file.toString(), 2).map(Integer::valueOf)::count)
        .hasMessageContaining(file + ", the line at byte 100");
  }

  @Test
  void aReducersExceptionNamesItsCallAndBlamesNoLineOfInput() throws IOException {
    Path file = Files.writeString(directory.resolve("a"), "0\n0\n" + "1\n".repeat(9));
    var pairs = WEFT.textFile(file.toString()).mapToPair(key -> Pair.of(key, Long.valueOf(key)));
    String line = nextLine();
    var quotients = pairs.reduceByKey((a, b) -> a / b);

    assertFails(ErrorCode.USER_CODE_FAILED, quotients::collect)
        .hasMessageContainingAll("by zero", "in reduceByKey at " + line)
        .hasMessageNotContaining("while reading");
  }

  @Test
  void anExceptionInToStringIsTheProgramsOwn() {
    String line = nextLine();
    ThrowingCallable save = () -> numbers.map(Unprintable::new).saveAsTextFile(directory + "/out");

    assertFails(ErrorCode.USER_CODE_FAILED, save)
        .hasMessageContainingAll("by zero", "Unprintable.toString(", "saveAsTextFile at " + line);
  }

  @Test
  void aKeyWithoutEqualsIsNamedWithTheCallThatGroups() {
    var pairs = numbers.mapToPair(i -> Pair.of(new StringBuilder(), i));
    String line = nextLine();
    var groups = pairs.groupByKey();

    assertFails(ErrorCode.UNSUPPORTED_KEY, groups::count)
        .hasMessageContainingAll("java.lang.StringBuilder cannot be a key", line);
  }

  @Test
  void anUnserializableLambdaFailsAtItsCallWithThePathToTheCulprit() {
    Options options = new Options(List.of(new Object()));
    String line = nextLine();
    ThrowingCallable call = () -> numbers.map(i -> i + options.sinks().size());

    assertFails(ErrorCode.NOT_SERIALIZABLE, call)
        .hasMessageContainingAll(
            "map at " + line,
            "java.lang.Object, which is not Serializable",
            "the lambda's captured Options, then the field Options.sinks, then an element");
  }

  @Test
  void aLambdaThatReadsAFieldIsToldToCopyIt() {
    assertFails(ErrorCode.NOT_SERIALIZABLE, () -> numbers.map(i -> directory.toString()))
        .hasMessageContainingAll("captured ErrorMessagesTest", "into local variables");
  }

  @Test
  void aLambdaThatUsesADatasetIsToldToJoin() {
    Rdd<Integer> others = numbers;
    assertFails(ErrorCode.NOT_SERIALIZABLE, () -> numbers.map(i -> others.count()))
        .hasMessageContaining("Use a join");
  }
}
