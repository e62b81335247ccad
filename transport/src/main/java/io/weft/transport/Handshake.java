package io.weft.transport;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What both ends of a handshake share: reading pieces of a fixed size, the deadline and the proofs.
 *
 * <pre>
 * server: greeting
 * client: greeting, proof
 * server: verdict:1, and its own proof if it accepts
 * </pre>
 *
 * A proof is the HMAC-SHA256, under the realm's secret, of the prover's role and both greetings.
 */
abstract class Handshake extends SimpleChannelInboundHandler<ByteBuf> {
  static final byte ACCEPTED = 1;
  static final byte UNKNOWN_REALM = 2;
  static final byte WRONG_SECRET = 3;

  static final byte CLIENT = 'C';
  static final byte SERVER = 'S';
  static final int PROOF_BYTES = 32;

  private static final String ALGORITHM = "HmacSHA256";

  /** Acts on one piece from the peer. */
  interface Step {
    void take(byte[] piece) throws IOException;
  }

  final Limits limits;
  private ByteBuffer piece = ByteBuffer.allocate(0);
  private @Nullable Step step;
  private @Nullable Future<?> deadline;

  Handshake(Limits limits) {
    this.limits = limits;
  }

  abstract void begin(ChannelHandlerContext context);

  /** Hears why there will be no connection. The first call gives the cause, and more may follow. */
  abstract void failed(Throwable cause);

  final void expect(int bytes, Step next) {
    piece = ByteBuffer.allocate(bytes);
    step = next;
  }

  /** Checks the preamble before waiting for the rest, whose size another version may not share. */
  final void expectGreeting(Step next) {
    expect(
        Greeting.PREAMBLE_BYTES,
        preamble -> {
          Greeting.checkPreamble(preamble);
          expect(Greeting.BYTES, next);
          piece.put(preamble);
        });
  }

  static void say(ChannelHandlerContext context, byte[]... pieces) {
    ByteBuf output = context.alloc().directBuffer();
    for (byte[] bytes : pieces) {
      output.writeBytes(bytes);
    }
    context.writeAndFlush(output, context.voidPromise());
  }

  static byte[] proof(Credential credential, byte role, byte[] ofServer, byte[] ofClient) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(credential.secret, ALGORITHM));
      mac.update(role);
      mac.update(ofServer);
      return mac.doFinal(ofClient);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM lacks " + ALGORITHM, e);
    }
  }

  /** Steps aside for a connection. */
  final Connection succeed(
      ChannelHandlerContext context, String realm, byte[] peerGreeting, Receiver receiver) {
    Connection connection =
        new Connection(context.channel(), realm, limits, Greeting.limits(peerGreeting));
    context.pipeline().remove(this);
    try {
      connection.start(receiver);
    } catch (RuntimeException e) {
      context.pipeline().fireExceptionCaught(e);
    }
    return connection;
  }

  @Override
  public final void channelActive(ChannelHandlerContext context) {
    int millis = limits.handshakeMillis();
    Runnable giveUp =
        () -> exceptionCaught(context, new IOException("no handshake within " + millis + " ms"));
    deadline = context.executor().schedule(giveUp, millis, TimeUnit.MILLISECONDS);
    begin(context);
  }

  @Override
  protected final void channelRead0(ChannelHandlerContext context, ByteBuf input)
      throws IOException {
    while (step != null && Network.fill(piece, input)) {
      Step current = step;
      step = null;
      current.take(piece.array());
    }
    if (context.isRemoved() && input.isReadable()) {
      context.pipeline().fireChannelRead(input.retain());
    }
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    failed(cause);
    context.close();
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) {
    failed(new IOException("the peer hung up during the handshake"));
  }

  @Override
  public final void handlerRemoved(ChannelHandlerContext context) {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
