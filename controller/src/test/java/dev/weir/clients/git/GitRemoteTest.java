package dev.weir.clients.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.clients.http.Login;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Urls;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitRemoteTest {
  private static GitRemote remote(String url, String keys) {
    Map<String, byte[]> data = new HashMap<>();
    for (String key : keys.split(" ", -1)) {
      data.put(key, ("secret-" + key).getBytes(UTF_8));
    }
    return GitRemote.from(url, new SecretData(data), Route.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({
    "org@, password, org, secret-password",
    "org@, username password, secret-username, secret-password",
    "org:pat@, username, secret-username, pat",
    "me%40example.com:pat@, other, me@example.com, pat",
    "org@, identity password, org, ''"
  })
  void theUrlFillsInWhatTheSecretLacks(String inUrl, String keys, String user, String password) {
    assertThat(remote("https://" + inUrl + "git.example/r", keys).login())
        .isEqualTo(new Login.Fixed(Urls.basic(user, password)));
  }

  @Test
  void aPasswordNeedsAUser() {
    assertThatThrownBy(() -> remote("https://git.example/r", "password"))
        .hasMessageContaining("requires 'username'");
  }

  @Test
  void aSubmoduleWithOnlyAUserGetsThePasswordOnTheSameHostAlone() {
    GitRemote parent = remote("https://org@git.example/r", "password");
    assertThat(parent.sibling("https://org@git.example/sub").login()).isEqualTo(parent.login());
    assertThat(parent.sibling("https://org@other.example/sub").login())
        .isEqualTo(new Login.Fixed(Urls.basic("org", "")));
  }
}
