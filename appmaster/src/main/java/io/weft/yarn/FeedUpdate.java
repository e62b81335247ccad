package io.weft.yarn;

import io.weft.program.Outcome;
import io.weft.program.Progress;
import java.util.Optional;

/**
 * The answer to a {@link FeedRequest}.
 *
 * @param outcome is there once the client has all output and YARN knows the outcome too
 */
public record FeedUpdate(byte[] out, byte[] err, Progress progress, Optional<Outcome> outcome) {}
