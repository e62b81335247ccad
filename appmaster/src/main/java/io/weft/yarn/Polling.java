package io.weft.yarn;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Paces the questions to the ResourceManager, which never calls back. */
public final class Polling {
  private static final long SHORTEST_MILLIS = 10;
  static final long LONGEST_MILLIS = 1000;

  private Polling() {}

  /** Returns a pause that adds at most a fiftieth to a wait, and spares a busy cluster. */
  public static long pauseAfter(long waitedMillis) {
    return Math.min(LONGEST_MILLIS, Math.max(SHORTEST_MILLIS, waitedMillis / 50));
  }

  /** Returns how often a node reports to the ResourceManager, and so can be given a container. */
  public static long nodeHeartbeatMillis(Configuration hadoop) {
    return hadoop.getLong(
        YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS,
        YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
  }

  /** Returns milliseconds on a clock that never jumps. */
  public static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
