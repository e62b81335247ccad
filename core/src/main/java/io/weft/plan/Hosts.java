package io.weft.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Chooses the hosts that are worth running near. */
public final class Hosts {
  private Hosts() {}

  /** Returns the hosts that store at least half as much as the best one, best first. */
  public static List<String> best(Map<String, ? extends Number> stored) {
    long most = stored.values().stream().mapToLong(Number::longValue).max().orElse(0);
    return stored.entrySet().stream()
        .filter(host -> 2 * host.getValue().longValue() >= most)
        .sorted(Comparator.comparingLong(host -> -host.getValue().longValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
