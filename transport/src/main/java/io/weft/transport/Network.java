package io.weft.transport;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** The daemon threads and the buffers that all of a process's servers and connections share. */
final class Network {
  private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
  private static final int PAGE_BYTES = 8192;

  /** Chunks of 2^7 pages: Netty's own are four times as large, and slow to clear at start. */
  private static final int CHUNK_ORDER = 7;

  private static final int LARGEST_READ = 256 * 1024;
  private static final WriteBufferWaterMark WRITE_AHEAD =
      new WriteBufferWaterMark(64 * 1024, 128 * 1024);

  private static final EventLoopGroup LOOPS =
      new MultiThreadIoEventLoopGroup(
          THREADS, new DefaultThreadFactory("weft-network", true), NioIoHandler.newFactory());
  private static final ByteBufAllocator BUFFERS =
      new PooledByteBufAllocator(true, 0, THREADS, PAGE_BYTES, CHUNK_ORDER, 0, 0, false);

  private Network() {}

  static Bootstrap client(Limits limits) {
    return new Bootstrap()
        .group(LOOPS)
        .channelFactory(NioSocketChannel::new)
        .disableResolver()
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, limits.handshakeMillis());
  }

  static ServerBootstrap server() {
    return new ServerBootstrap()
        .group(LOOPS)
        .channelFactory(NioServerSocketChannel::new)
        .option(ChannelOption.SO_REUSEADDR, true);
  }

  /** Sets up each new socket, at either end. */
  static ChannelHandler pipeline(Supplier<Handshake> handshakes) {
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        channel
            .config()
            .setAllocator(BUFFERS)
            .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(512, 512, LARGEST_READ))
            .setWriteBufferWaterMark(WRITE_AHEAD);
        channel.pipeline().addLast(handshakes.get());
      }
    };
  }

  /** Moves as many bytes as fit, and returns whether the heap buffer {@code target} is full. */
  static boolean fill(ByteBuffer target, ByteBuf input) {
    int count = Math.min(target.remaining(), input.readableBytes());
    input.readBytes(target.array(), target.arrayOffset() + target.position(), count);
    target.position(target.position() + count);
    return !target.hasRemaining();
  }

  static String describe(Throwable failure) {
    String message = failure.getMessage();
    return failure instanceof IOException && message != null ? message : failure.toString();
  }
}
