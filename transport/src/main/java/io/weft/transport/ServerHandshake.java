package io.weft.transport;

import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Admits a client that proves a realm's secret. A stranger is never shown a proof. */
final class ServerHandshake extends Handshake {
  private final Realms realms;
  private final Supplier<Receiver> receivers;
  private final byte[] own;
  private @Nullable SocketAddress client;

  ServerHandshake(Realms realms, Limits limits, Supplier<Receiver> receivers) {
    super(limits);
    this.realms = realms;
    this.receivers = receivers;
    this.own = Greeting.create("", limits);
  }

  @Override
  void begin(ChannelHandlerContext context) {
    client = context.channel().remoteAddress();
    say(context, own);
    expectGreeting(greeting -> expect(PROOF_BYTES, proof -> judge(context, greeting, proof)));
  }

  private void judge(ChannelHandlerContext context, byte[] greeting, byte[] proof)
      throws RefusedException {
    Credential credential = realms.find(Greeting.realm(greeting));
    if (credential == null) {
      say(context, new byte[] {UNKNOWN_REALM});
      throw new RefusedException("its realm is unknown");
    }
    if (!MessageDigest.isEqual(proof, proof(credential, CLIENT, own, greeting))) {
      say(context, new byte[] {WRONG_SECRET});
      throw new RefusedException("it does not hold the secret of " + credential.realm);
    }
    say(context, new byte[] {ACCEPTED}, proof(credential, SERVER, own, greeting));
    if (context.channel().isActive()) {
      succeed(context, credential.realm, greeting, receivers.get());
    }
  }

  @Override
  void failed(Throwable cause) {
    if (cause instanceof RefusedException || !(cause instanceof IOException)) {
      LoggerFactory.getLogger(Server.class).info("Refused {}: {}", client, Network.describe(cause));
    }
  }
}
