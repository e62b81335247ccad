package io.weft.transport;

import static io.weft.transport.Loopback.CREDENTIAL;
import static io.weft.transport.Loopback.HOST;
import static io.weft.transport.Loopback.LIMITS;
import static io.weft.transport.Loopback.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ConnectionTest {
  private final Inbox client = new Inbox();

  @Test
  void messagesOfAnySizeArriveWholeAndInOrderBothWays() throws Exception {
    int[] sizes = {0, 1, Frame.CHECKED_BYTES, Frame.CHECKED_BYTES + 1, 0, 5_000_000, 7};
    try (var loopback = new Loopback(LIMITS)) {
      Connection connection = loopback.connect(CREDENTIAL, client);
      Inbox server = loopback.admitted.take();
      for (int size : sizes) {
        connection.send(randomBytes(size, size));
      }
      for (int size : sizes) {
        byte[] message = server.messages.take();
        assertThat(message).hasSize(size);
        server.connection.get().send(message);
      }
      for (int size : sizes) {
        assertThat(client.messages.take()).isEqualTo(randomBytes(size, size));
      }
      assertThat(server.connection.get().realm()).isEqualTo("application_1");
    }
  }

  @Test
  void filesAndArraysJoinIntoOneMessage(@TempDir Path directory) throws Exception {
    byte[] bytes = randomBytes(1, 3 * Frame.MAX_BYTES);
    try (var loopback = new Loopback(LIMITS);
        var file = FileChannel.open(Files.write(directory.resolve("file"), bytes))) {
      var sent = new CountDownLatch(1);
      var payload = new Payload().add(bytes, 0, 5).add(file, 5, 10).add(bytes, 15, 5);
      loopback
          .connect(CREDENTIAL, client)
          .send(payload.add(file, 20, bytes.length - 20), sent::countDown);

      assertThat(loopback.admitted.take().messages.take()).isEqualTo(bytes);
      sent.await();
      assertThat(file.isOpen()).isTrue();
    }
  }

  @Test
  void closeDeliversWhatWasQueuedAndNothingLater() throws Exception {
    try (var loopback = new Loopback(LIMITS)) {
      Connection connection = loopback.connect(CREDENTIAL, client);
      for (int i = 0; i < 200; i++) {
        connection.send(new byte[100_000]);
      }
      connection.close();
      connection.send(new byte[1]);

      Inbox server = loopback.admitted.take();
      assertThat(server.closeReason.get()).isEqualTo("the peer closed the connection");
      assertThat(server.messages).hasSize(200);
      assertThat(connection.awaitClosed(Duration.ofMinutes(1))).isTrue();
      assertThat(client.closeReason).isCompletedWithValue("this end closed the connection");
    }
  }

  @Test
  void closingTheServerDeliversItsLastMessages() throws Exception {
    try (var loopback = new Loopback(LIMITS)) {
      loopback.connect(CREDENTIAL, client);
      loopback.admitted.take().connection.get().send(new byte[3_000_000]);
    }
    assertThat(client.closeReason.get()).isEqualTo("the peer closed the connection");
    assertThat(client.messages).hasSize(1);
  }

  @Test
  void aSenderWaitsUntilThePeerReads() throws Exception {
    int size = 48 << 20;
    try (var loopback = new Loopback(LIMITS);
        RawPeer peer = loopback.authenticatedPeer()) {
      Connection connection = loopback.admitted.take().connection.get();
      connection.send(new byte[size]);
      connection.close();
      var sender =
          new FutureTask<>(
              () -> {
                connection.awaitBacklog(0);
                return "drained";
              });
      new Thread(sender).start();

      peer.read(1 << 20);
      assertThat(sender).isNotDone();
      int frames = size / Frame.CHECKED_BYTES + 1;
      peer.read(size + frames * Frame.HEADER_BYTES - (1 << 20));
      assertThat(sender.get()).isEqualTo("drained");
    }
  }

  @Test
  void aLostPeerReleasesWhatWasQueued() throws Exception {
    try (var loopback = new Loopback(LIMITS)) {
      RawPeer peer = loopback.authenticatedPeer();
      Connection connection = loopback.admitted.take().connection.get();
      var released = new CountDownLatch(3);
      byte[] bytes = new byte[32 << 20];
      for (int i = 0; i < 3; i++) {
        connection.send(new Payload().add(bytes, 0, bytes.length), released::countDown);
      }
      peer.close();

      connection.awaitBacklog(0);
      assertThat(released.await(1, TimeUnit.MINUTES)).isTrue();
    }
  }

  @Test
  void aSilentPeerIsClosedWhileOneThatPingsStays() throws Exception {
    try (var loopback = new Loopback(new Limits(10, Duration.ofSeconds(2)))) {
      Connection quiet = loopback.connect(CREDENTIAL, client);
      Inbox ofQuiet = loopback.admitted.take();
      try (RawPeer hung = loopback.authenticatedPeer()) {
        assertThat(loopback.admitted.take().closeReason.get())
            .isEqualTo("nothing was heard from the peer for 2000 ms");
      }
      assertThat(ofQuiet.closeReason).isNotDone();
      quiet.send(new byte[] {7});
      assertThat(ofQuiet.messages.take()).containsExactly(7);
    }
  }

  @Test
  void aMessageOverThePeersLimitIsRefusedAtTheSender() throws Exception {
    try (var loopback = new Loopback(new Limits(10, Duration.ofMinutes(1)))) {
      Connection connection = loopback.connect(CREDENTIAL, client);
      assertThatThrownBy(() -> connection.send(new byte[11]))
          .hasMessage("A message of 11 bytes is over the peer's limit of 10");
    }
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    try (var loopback = new Loopback(LIMITS)) {
      var address = new InetSocketAddress(HOST, loopback.server.port());
      assertThatThrownBy(() -> Server.start(address, Realms.only(CREDENTIAL), LIMITS, Inbox::new))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("Cannot listen on " + address);
    }
  }
}
