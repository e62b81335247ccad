package io.weft.scheduler;

import java.util.Set;

/** What {@link Set} lacks. */
final class Sets {
  private Sets() {}

  static <T> void setMember(Set<T> set, T element, boolean member) {
    if (member) {
      set.add(element);
    } else {
      set.remove(element);
    }
  }
}
