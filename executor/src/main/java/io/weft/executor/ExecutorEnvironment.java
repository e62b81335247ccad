package io.weft.executor;

import io.weft.config.Config;
import io.weft.shuffle.BlockFetcher;
import io.weft.shuffle.OutputFiles;
import org.apache.hadoop.conf.Configuration;

/**
 * What an executor is given by the process around it.
 *
 * @param heapBytes the heap that the executor and the program's functions share
 * @param node the {@link BlockHost#node} of this executor, whose files it reads directly
 */
public record ExecutorEnvironment(
    Config config,
    Configuration hadoop,
    ClassLoader programLoader,
    int cores,
    long heapBytes,
    String node,
    OutputFiles files,
    BlockFetcher fetcher) {}
