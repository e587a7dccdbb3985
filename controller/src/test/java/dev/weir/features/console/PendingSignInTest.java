package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.oidc.OidcClient.Attempt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PendingSignInTest {
  private final Attempt attempt = Attempt.random();

  @Test
  void comesBackFromItsCookie() {
    PendingSignIn pending = new PendingSignIn(attempt, "/object/a/b?q=c%20d");

    assertThat(pending.returnTo()).isEqualTo("/object/a/b?q=c%20d");
    assertThat(PendingSignIn.parse(attempt.state(), pending.cookieValue())).contains(pending);
    assertThat(PendingSignIn.parse(attempt.state(), "")).isEmpty();
    assertThat(PendingSignIn.parse("", pending.cookieValue())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "https://example.com",
        "//example.com",
        "/\\example.com",
        "/\t/example.com",
        "/a\r\nSet-Cookie: b",
        "/auth/sign-in"
      })
  void returnsOnlyToAPageOfTheConsole(String wanted) {
    assertThat(new PendingSignIn(attempt, wanted).returnTo()).isEqualTo("/");
  }
}
