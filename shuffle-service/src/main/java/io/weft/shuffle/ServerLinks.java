package io.weft.shuffle;

import io.weft.transport.Credential;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A fetcher's link to each server that it has used. */
final class ServerLinks {
  /** Covers a dropped connection. An executor that has gone does not come back. */
  private static final Duration BRIEF_PATIENCE = Duration.ofMillis(500);

  private final Map<ServerAddress, ServerLink> links = new ConcurrentHashMap<>();
  private final ScheduledExecutorService dialer =
      Executors.newSingleThreadScheduledExecutor(new DaemonThreads("weft-block-dialer"));
  private final Credential credential;
  private final Duration durablePatience;

  ServerLinks(String realm, byte[] secret, Duration durablePatience) {
    this.credential = new Credential(realm, secret);
    this.durablePatience = durablePatience;
  }

  ServerLink to(ServerAddress server) {
    Duration patience = server.durable ? durablePatience : BRIEF_PATIENCE;
    return links.computeIfAbsent(server, key -> new ServerLink(key, credential, patience, dialer));
  }

  void close() {
    links.values().forEach(ServerLink::close);
    dialer.shutdownNow();
  }
}
