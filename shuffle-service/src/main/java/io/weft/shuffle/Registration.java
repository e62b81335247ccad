package io.weft.shuffle;

/** What the auxiliary service has to know of an application. */
final class Registration {
  final String application;
  final String user;
  final byte[] secret;

  Registration(String application, String user, byte[] secret) {
    this.application = application;
    this.user = user;
    this.secret = secret;
  }
}
