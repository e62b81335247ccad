package io.weft.transport;

import static io.weft.transport.Loopback.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class FrameTest {
  private static final int LIMIT = 2 * Frame.MAX_BYTES;
  private static final byte[] BODY = {1, 2, 3};

  private Loopback loopback;

  @BeforeEach
  void start() throws IOException {
    loopback = new Loopback(new Limits(LIMIT, Duration.ofMinutes(1)));
  }

  @AfterEach
  void stop() {
    loopback.close();
  }

  @Test
  void aFrameThatTricklesInIsJoined() throws Exception {
    try (RawPeer peer = loopback.authenticatedPeer()) {
      for (byte next : frame(BODY.length)) {
        peer.write(new byte[] {next});
      }
      assertThat(loopback.admitted.take().messages.take()).isEqualTo(BODY);
    }
  }

  @Test
  void everyFlippedBitIsNoticed() throws Exception {
    for (int bit = 0; bit < 8 * (Frame.HEADER_BYTES + BODY.length); bit++) {
      byte[] frame = frame(BODY.length);
      frame[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThat(refusalOf(frame)).as("bit %d", bit).endsWith("failed its checksum");
    }
  }

  @Test
  void lengthsOutsideTheLimitsAreRefusedFromTheHeaderAlone() throws Exception {
    assertThat(refusalOf(Frame.header(Frame.CHECKED, Frame.MAX_BYTES + 1, LIMIT, 0)))
        .isEqualTo("a frame of 1048577 bytes is outside the limit of 1048576");
    assertThat(refusalOf(Frame.header(Frame.CHECKED, 1, LIMIT + 1, 0)))
        .isEqualTo("a message of 2097153 bytes is outside the limit of 2097152");
    assertThat(refusalOf(Frame.header(Frame.UNCHECKED, -1, 1, 0))).startsWith("a frame of -1");
    assertThat(refusalOf(frame(BODY.length - 1))).isEqualTo("a frame does not fit its message");
  }

  @Test
  void anUnknownKindIsRefused() throws Exception {
    assertThat(refusalOf(Frame.header((byte) 99, 0, 0, 0))).endsWith("unknown kind 99");
  }

  @Test
  void randomBytesCloseTheConnection() throws Exception {
    for (int seed = 0; seed < 50; seed++) {
      assertThat(refusalOf(randomBytes(seed, 300))).as("seed %d", seed).contains("checksum");
    }
  }

  private static byte[] frame(int messageLength) {
    int checksum = Frame.checksum(BODY, 0, BODY.length);
    return ByteBuffer.allocate(Frame.HEADER_BYTES + BODY.length)
        .put(Frame.header(Frame.CHECKED, BODY.length, messageLength, checksum))
        .put(BODY)
        .array();
  }

  private String refusalOf(byte[] bytes) throws Exception {
    try (RawPeer peer = loopback.authenticatedPeer()) {
      peer.write(bytes);
      Inbox inbox = loopback.admitted.take();
      String reason = inbox.closeReason.get();
      assertThat(inbox.messages).isEmpty();
      return reason;
    }
  }
}
