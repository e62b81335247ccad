package io.weft.transport;

import java.io.IOException;

/**
 * Hears what happens on an authenticated connection: {@code opened}, the messages in order, and
 * {@code closed} exactly once. Calls come on a network thread that other connections share, so they
 * must not block. An exception closes the connection.
 */
public interface Receiver {
  default void opened(Connection connection) {}

  /** Takes a whole message, whose array the receiver may keep. */
  void received(Connection connection, byte[] message) throws IOException;

  /** Takes the cause as a phrase, such as "nothing was heard from the peer for 30000 ms". */
  void closed(Connection connection, String reason);
}
