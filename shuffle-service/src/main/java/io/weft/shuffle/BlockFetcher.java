package io.weft.shuffle;

import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads outputs from this node and from others. An executor has one, which its tasks share. It
 * touches no network code until it is given a remote source.
 */
public final class BlockFetcher implements Closeable {
  /** Long enough for a NodeManager to restart. */
  private static final Duration DURABLE_PATIENCE = Duration.ofMinutes(2);

  private final OutputFiles localFiles;
  private final String realm;
  private final byte[] secret;
  private final Duration durablePatience;
  private @Nullable ServerLinks links;
  private boolean closed;

  public BlockFetcher(OutputFiles localFiles, String realm, byte[] secret) {
    this(localFiles, realm, secret, DURABLE_PATIENCE);
  }

  /** Creates a fetcher that keeps trying an unreachable durable server for the given time. */
  public BlockFetcher(
      OutputFiles localFiles, String realm, byte[] secret, Duration durablePatience) {
    this.localFiles = localFiles;
    this.realm = realm;
    this.secret = secret.clone();
    this.durablePatience = durablePatience;
  }

  /**
   * Starts reading: sources in list order, and the partitions of each in ascending order. A loss is
   * thrown as soon as it is known, which may be before the reader has come to that source.
   *
   * @param toPartition the partition after the last one to read
   * @param budgetBytes how much remote data may be held or on its way, on the heap
   */
  public BlockStream open(
      List<BlockSource> sources, int fromPartition, int toPartition, long budgetBytes) {
    BlockStream.checkRange(fromPartition, toPartition);
    List<BlockSource> ordered = new ArrayList<>(sources);
    Prefetcher prefetcher = new Prefetcher(budgetBytes);
    for (BlockSource source : ordered) {
      if (source.server != null) {
        prefetcher.add(source.output, links().to(source.server));
      }
    }
    prefetcher.start(fromPartition, toPartition);
    return new BlockStream(
        ordered,
        source ->
            source.server == null
                ? new FileSlice(localFiles.find(source.output), fromPartition, toPartition)
                : prefetcher.nextSlice(),
        prefetcher::close);
  }

  private synchronized ServerLinks links() {
    if (closed) {
      throw new IllegalStateException("The block fetcher is closed");
    }
    if (links == null) {
      links = new ServerLinks(realm, secret, durablePatience);
    }
    return links;
  }

  /** Closes the connections. Streams that still need them fail with InterruptedIOException. */
  @Override
  public synchronized void close() {
    closed = true;
    if (links != null) {
      links.close();
    }
  }
}
