package io.weft.examples;

import static io.weft.function.SerializableComparator.comparing;

import io.weft.Pair;
import io.weft.WeftContext;
import java.time.Instant;

/**
 * Brings each sensor's readings together, in the order of their times. Each line of the input is a
 * sensor, a time and a value, like {@code roof 2026-03-09T14:30:00Z 7.5}. It writes the same fields
 * with tabs between them, and times in UTC. Readings at one time keep the order of the input.
 *
 * <pre>weft run --class io.weft.examples.SecondarySort weft-examples.jar INPUT OUTPUT</pre>
 */
public final class SecondarySort {
  private record Reading(Instant time, double value) {}

  private SecondarySort() {}

  /** Sorts the readings in the files {@code args[0]} into the new directory {@code args[1]}. */
  public static void main(String[] args) {
    Arguments arguments = new Arguments("SecondarySort INPUT OUTPUT", args);
    try (WeftContext weft = WeftContext.create()) {
      // This needs no composite key and no partitioner, and a group need not fit in memory.
      Fields.of(weft.textFile(arguments.input()), "SENSOR TIME VALUE")
          .mapToPair(row -> Pair.of(row.text(0), new Reading(row.time(1), row.number(2))))
          .groupByKeySorted(comparing(Reading::time))
          .flatMapValues(Iterable::iterator)
          .map((sensor, reading) -> sensor + "\t" + reading.time() + "\t" + reading.value())
          .saveAsTextFile(arguments.output());
    }
  }
}
