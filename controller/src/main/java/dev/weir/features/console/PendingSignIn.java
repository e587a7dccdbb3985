package dev.weir.features.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.clients.oidc.OidcClient.Attempt;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A sign-in while the browser is at the provider. All of it is in a cookie: that binds it to the
 * browser, lets it outlast a restart, and lets no stranger fill the console's memory.
 *
 * @param returnTo the path and query that were asked for; anything else becomes {@code /}
 */
record PendingSignIn(Attempt attempt, String returnTo) {
  /** The state follows it in the cookie's name, so that several tabs can sign in at once. */
  static final String COOKIE = "pending-";

  private static final Pattern VALUE =
      Pattern.compile("([\\w-]{43})\\.([\\w-]{43})\\.((?:[\\w-]{4})*(?:[\\w-]{2,3})?)");

  /** To a browser, {@code //host} and {@code /\host} are other sites, with a tab inside too. */
  private static final Pattern OWN_PAGE = Pattern.compile("/(?!/|auth/)[!-\\[\\]-~]{0,800}");

  PendingSignIn {
    returnTo = OWN_PAGE.matcher(returnTo).matches() ? returnTo : "/";
  }

  static Optional<PendingSignIn> parse(String state, String cookieValue) {
    Matcher parts = VALUE.matcher(cookieValue);
    if (!state.matches("[\\w-]{43}") || cookieValue.length() > 2000 || !parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new PendingSignIn(
            new Attempt(state, parts.group(1), parts.group(2)),
            new String(Base64.getUrlDecoder().decode(parts.group(3)), UTF_8)));
  }

  String cookieName() {
    return COOKIE + attempt.state();
  }

  String cookieValue() {
    return String.join(
        ".",
        attempt.nonce(),
        attempt.verifier(),
        Base64.getUrlEncoder().withoutPadding().encodeToString(returnTo.getBytes(UTF_8)));
  }
}
