package io.weft.scheduler;

/** A host and its rack. */
public record Place(String host, String rack) {}
