package io.weft.shuffle;

import org.jspecify.annotations.Nullable;

/** Where a block server listens, and whether it is worth waiting for. */
final class ServerAddress {
  final String host;
  final int port;
  final boolean durable;

  ServerAddress(String host, int port, boolean durable) {
    if (port < 1 || port > 0xffff) {
      throw new IllegalArgumentException("No server on " + host + " can have the port " + port);
    }
    this.host = host;
    this.port = port;
    this.durable = durable;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof ServerAddress)) {
      return false;
    }
    ServerAddress that = (ServerAddress) other;
    return host.equals(that.host) && port == that.port && durable == that.durable;
  }

  @Override
  public int hashCode() {
    return host.hashCode() * 31 + port;
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
