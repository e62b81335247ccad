package io.weft.protocol;

/**
 * A node that holds task output, and the block server that serves it now.
 *
 * @param node names the node's disks: executors with the same {@code node} share their files
 * @param external whether the server is the node's own service, which outlives executors
 */
public record BlockHost(String node, String host, int port, boolean external) {}
