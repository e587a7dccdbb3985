package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.services.query.ArtifactServers.Location;
import dev.weir.values.fault.WeirException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtifactServersTest {
  private static final List<String> SERVERS = List.of("http://a.test.", "http://b.test.");

  @ParameterizedTest
  @ValueSource(strings = {"http://b.test", "http://b.test.", "http://b.test.:80"})
  void takesTheAddressFromTheSettingsAndTheSourceFromThePath(String server) {
    String path = "/helmchart/shop/web.v2/web-1.0.0+sha256:ab.tgz";

    assertThat(ArtifactServers.locate(SERVERS, server + path))
        .isEqualTo(new Location("http://b.test." + path, "helmchart", "shop", "web.v2"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "http://c.test/bucket/shop/web/1.tar.gz",
        "http://a.test:8080/bucket/shop/web/1.tar.gz",
        "http://a.test@c.test/bucket/shop/web/1.tar.gz",
        "http://a.test/bucket/shop/web/../../bank/web/1.tar.gz",
        "http://a.test/bucket/shop/../1.tar.gz",
        "http://a.test/bucket/shop/web/..",
        "http://a.test/bucket/shop/web/a%2f..%2f1.tar.gz",
        "http://a.test/bucket/shop/web/a\\..\\1.tar.gz",
        "http://a.test/bucket/shop/web/1.tar.gz?a=b"
      })
  void refusesAnyOtherServerOrPath(String url) {
    assertThatThrownBy(() -> ArtifactServers.locate(SERVERS, url))
        .isInstanceOf(WeirException.class);
  }
}
