package io.weft.embedded;

/**
 * One DataNode and NodeManager of an {@link EmbeddedCluster}.
 *
 * @param host {@code localhost} or a loopback address, different for each node
 * @param rack a path such as {@code /rack1}
 */
public record Node(String host, String rack) {}
