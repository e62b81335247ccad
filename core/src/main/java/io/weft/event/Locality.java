package io.weft.event;

/** How near a task ran to its input, from best to worst. */
public enum Locality {
  /** In the executor that caches its input. */
  PROCESS,
  /** On a host that stores its input. */
  NODE,
  /** In the rack of such a host. */
  RACK,
  /** Elsewhere, or the input has no place of its own. */
  ANY
}
