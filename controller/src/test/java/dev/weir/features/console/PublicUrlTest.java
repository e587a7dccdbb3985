package dev.weir.features.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PublicUrlTest {

  @ParameterizedTest
  @CsvSource({
    "https://weir.example.com/, WEIR.example.com:443, true",
    "https://weir.example.com:443, weir.example.com, true",
    "https://weir.example.com, weir.example.com:8443, false",
    "https://weir.example.com, weir.example.com.example.org, false",
    "https://weir.example.com, '', false",
    "http://[::1]:8080, [::1]:8080, true",
    "http://localhost:8080, localhost, false"
  })
  void isNamedOnlyByItsOwnHost(String url, String host, boolean isNamed) {
    assertThat(PublicUrl.parse(url).isNamedBy(host)).isEqualTo(isNamed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "http://weir.example.com",
        "http://localhost.example.com",
        "https://example.com/weir",
        "https://ann@example.com",
        "https://example.com:99999"
      })
  void refusesPlainHttpAndAnythingButAnOrigin(String url) {
    assertThatThrownBy(() -> PublicUrl.parse(url)).hasMessageContaining("must be like");
  }

  @Test
  void onHttpsSetsAndReadsOnlyCookiesThatNoOtherHostCanSet() {
    PublicUrl url = PublicUrl.parse("https://weir.example.com");

    assertThat(url.cookie("session", "a", Duration.ofHours(1), "Strict"))
        .isEqualTo(
            "__Host-weir-session=a; Path=/; Max-Age=3600; HttpOnly; SameSite=Strict; Secure");
    assertThat(url.cookiesIn("weir-session=b; odd; __Host-weir-session=a"))
        .isEqualTo(Map.of("session", "a"));
  }
}
