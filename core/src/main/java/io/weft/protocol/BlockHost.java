package io.weft.protocol;

/**
 * A node that holds task output, and the block server that serves it now.
 *
 * @param node names the node's disks: executors with the same {@code node} share their files
 */
public record BlockHost(String node, String host, int port) {}
