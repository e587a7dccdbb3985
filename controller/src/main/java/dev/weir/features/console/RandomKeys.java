package dev.weir.features.console;

import java.security.SecureRandom;
import java.util.Base64;

/** Makes the tokens of links and the ids of sessions. */
final class RandomKeys {
  private static final SecureRandom RANDOM = new SecureRandom();

  private RandomKeys() {}

  /** So many random bytes, as text that fits a URL and a cookie. */
  static String of(int bytes) {
    byte[] random = new byte[bytes];
    RANDOM.nextBytes(random);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }
}
