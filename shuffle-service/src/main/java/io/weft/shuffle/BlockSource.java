package io.weft.shuffle;

import org.jspecify.annotations.Nullable;

/** An output, and where to read it. */
public final class BlockSource {
  final OutputId output;

  /** Null for an output on this node's disks. */
  final @Nullable ServerAddress server;

  private BlockSource(OutputId output, @Nullable ServerAddress server) {
    this.output = output;
    this.server = server;
  }

  public static BlockSource local(OutputId output) {
    return new BlockSource(output, null);
  }

  /**
   * Names an output on another node.
   *
   * @param durable whether the server comes back after it stops, as a NodeManager's does and an
   *     executor's does not
   */
  public static BlockSource remote(OutputId output, String host, int port, boolean durable) {
    return new BlockSource(output, new ServerAddress(host, port, durable));
  }
}
