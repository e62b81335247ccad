package io.weft.benchmarks.workload;

import java.util.List;
import java.util.Locale;

/** A job that both engines run. */
public enum Workload {
  WORDCOUNT("64 M words, 875 k distinct, Zipf", Check.SAME_LINES, Dataset.TEXT),
  SORT("10 M lines of 100 bytes, 10-character keys", Check.SAME_SORTED_LINES, Dataset.RECORDS),
  JOIN(
      "16 M CSV events to 2 M users on a Long, then a sum by String",
      Check.SAME_LINES,
      Dataset.EVENTS,
      Dataset.USERS),
  SESSIONIZE(
      "groupByKey of 16 M events into 2 M users, each sorted by time",
      Check.SAME_LINES,
      Dataset.EVENTS),
  PAGERANK(
      "5 M edges, 500 k vertices, links cached, 10 iterations", Check.CLOSE_NUMBERS, Dataset.EDGES),
  TASKS("one stage of 10,000 empty tasks", Check.SAME_LINES),
  JOBS("200 tiny two-stage jobs in a row", Check.SAME_LINES),
  START_UP("from the submit command to its exit, for a trivial job", Check.IN_PROGRAM);

  /** The files of each dataset, and the partitions of each shuffle. */
  public static final int PARTITIONS = 8;

  /** How results are checked. A line's key is its text before the first tab. */
  public enum Check {
    /** The results have the same lines, in any order. */
    SAME_LINES,
    /** They also have them in the order of their keys, from the first file to the last. */
    SAME_SORTED_LINES,
    /** Each key has one double, and those differ by no more than rounding explains. */
    CLOSE_NUMBERS,
    /** The whole command is timed, so the program checks its own answer and writes nothing. */
    IN_PROGRAM
  }

  private final String description;
  private final Check check;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Dataset> inputs;

  Workload(String description, Check check, Dataset... inputs) {
    this.description = description;
    this.check = check;
    this.inputs = List.of(inputs);
  }

  /** Describes the workload at scale 1. */
  public String description() {
    return description;
  }

  public Check check() {
    return check;
  }

  public List<Dataset> inputs() {
    return inputs;
  }

  /** Returns the name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
