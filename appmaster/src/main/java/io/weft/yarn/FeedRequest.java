package io.weft.yarn;

/** The client has this many bytes of the program's two streams, and asks for what follows. */
public record FeedRequest(long outBytes, long errBytes) {}
