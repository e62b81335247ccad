package io.weft.shuffle;

import java.io.IOException;

/** An output cannot be read, and has to be computed again. */
public final class BlockLostException extends IOException {
  private final OutputId output;
  private final boolean hostUnreachable;

  public BlockLostException(OutputId output, boolean hostUnreachable, String reason) {
    super("Lost the output of " + output + ": " + reason);
    this.output = output;
    this.hostUnreachable = hostUnreachable;
  }

  public OutputId output() {
    return output;
  }

  /** Whether the server is gone, and not just this one file missing or damaged. */
  public boolean hostUnreachable() {
    return hostUnreachable;
  }
}
