package io.weft.transport;

import org.jspecify.annotations.Nullable;

/** The realms that a server admits. It is asked on a network thread, so it must not block. */
public interface Realms {
  /** Returns the realm's credential, or null if the realm is unknown. */
  @Nullable Credential find(String realm);

  /** Admits one realm. */
  static Realms only(Credential credential) {
    return realm -> realm.equals(credential.realm) ? credential : null;
  }
}
