package io.weft.scheduler;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Counts things by key, and keeps no key whose count is zero. */
final class Tally<K> {
  private final Map<K, Integer> counts = new LinkedHashMap<>();

  void add(K key, int change) {
    if (counts.merge(key, change, Integer::sum) == 0) {
      counts.remove(key);
    }
  }

  boolean has(K key) {
    return counts.containsKey(key);
  }

  Map<K, Integer> asMap() {
    return Collections.unmodifiableMap(counts);
  }
}
