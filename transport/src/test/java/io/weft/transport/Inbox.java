package io.weft.transport;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A receiver that a test can wait on. */
final class Inbox implements Receiver {
  final CompletableFuture<Connection> connection = new CompletableFuture<>();
  final BlockingQueue<byte[]> messages = new LinkedBlockingQueue<>();
  final CompletableFuture<String> closeReason = new CompletableFuture<>();

  @Override
  public void opened(Connection opened) {
    connection.complete(opened);
  }

  @Override
  public void received(Connection from, byte[] message) {
    messages.add(message);
  }

  @Override
  public void closed(Connection closed, String reason) {
    closeReason.complete(reason);
  }
}
