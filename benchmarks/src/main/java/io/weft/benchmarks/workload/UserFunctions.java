package io.weft.benchmarks.workload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/**
 * The user code of the workloads, written as an ordinary user would write it. A function that gives
 * pairs takes the engine's constructor of pairs.
 */
@SuppressWarnings("StringSplitter") // String.split is what that user would call.
public final class UserFunctions {
  private static final long SESSION_GAP_SECONDS = 30 * 60;

  private UserFunctions() {}

  public static Iterator<String> words(String line) {
    return Arrays.asList(line.split(" ")).iterator();
  }

  public static <P> P keyAndPayload(String record, BiFunction<String, String, P> pair) {
    return pair.apply(
        record.substring(0, Dataset.KEY_LENGTH), record.substring(Dataset.KEY_LENGTH + 1));
  }

  /** Pairs the first field of a CSV line with the number in another. */
  public static <P> P idAndNumber(String line, int column, BiFunction<Long, Long, P> pair) {
    String[] fields = line.split(",");
    return pair.apply(Long.parseLong(fields[0]), Long.parseLong(fields[column]));
  }

  public static <P> P idAndCity(String user, BiFunction<Long, String, P> pair) {
    String[] fields = user.split(",");
    return pair.apply(Long.parseLong(fields[0]), fields[1]);
  }

  /** Counts the runs of events that have no long gap between them. */
  public static int sessions(Iterable<Long> seconds) {
    List<Long> sorted = new ArrayList<>();
    seconds.forEach(sorted::add);
    Collections.sort(sorted);
    int sessions = 1;
    for (int i = 1; i < sorted.size(); i++) {
      if (sorted.get(i) - sorted.get(i - 1) > SESSION_GAP_SECONDS) {
        sessions++;
      }
    }
    return sessions;
  }

  /** Divides a vertex's rank among the targets of its edges. */
  public static <P> Iterator<P> shares(
      Iterable<Long> targets, double rank, BiFunction<Long, Double, P> pair) {
    int degree = 0;
    for (Long unused : targets) {
      degree++;
    }
    List<P> shares = new ArrayList<>(degree);
    for (Long target : targets) {
      shares.add(pair.apply(target, rank / degree));
    }
    return shares.iterator();
  }

  public static double damped(double shares) {
    return 0.15 + 0.85 * shares;
  }

  public static String line(Object key, Object value) {
    return key + "\t" + value;
  }
}
