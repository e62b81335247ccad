package io.weft.transport;

import java.io.IOException;

/** A handshake failed in a way that trying again will not mend: version, realm or secret. */
public final class RefusedException extends IOException {
  RefusedException(String message) {
    super(message);
  }
}
