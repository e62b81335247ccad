package io.weft.scheduler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Shares new executors out among hosts in proportion to the input that they store, as seats are
 * shared among parties by Sainte-Laguë's method.
 */
final class HostShares {
  private record Claim(Place place, int tasks, int executors) {
    double strength() {
      return tasks / (executors + 0.5);
    }
  }

  private HostShares() {}

  /**
   * Returns the places of {@code count} requests. Once every host has a core for each of its tasks,
   * the rest name no place.
   *
   * @param tasks how many waiting tasks read from each place
   * @param executors how many executors each host already has
   */
  static List<List<Place>> allot(
      int count, Map<Place, Integer> tasks, Map<String, Integer> executors, int cores) {
    Queue<Claim> claims =
        new PriorityQueue<>(Comparator.comparingDouble(Claim::strength).reversed());
    tasks.forEach(
        (place, waiting) ->
            claims.add(new Claim(place, waiting, executors.getOrDefault(place.host(), 0))));
    List<List<Place>> requests = new ArrayList<>();
    while (requests.size() < count) {
      Claim claim = claims.poll();
      if (claim == null) {
        requests.add(List.of());
      } else if (claim.executors() * cores < claim.tasks()) {
        requests.add(List.of(claim.place()));
        claims.add(new Claim(claim.place(), claim.tasks(), claim.executors() + 1));
      }
    }
    return requests;
  }
}
