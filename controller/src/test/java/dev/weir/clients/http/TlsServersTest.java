package dev.weir.clients.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.TestCertificate;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The gateways and certificates that are ordinary in a cluster. */
class TlsServersTest {
  final Http http = new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT);
  @TempDir Path folder;

  private static Tls trusting(String pem) {
    return Tls.from(new SecretData(Map.of("ca.crt", pem.getBytes(UTF_8))));
  }

  private String get(String host, int port, Tls tls) {
    Request request =
        Request.get("https://" + host + ":" + port).via(new Route(tls, Optional.empty()));
    try (Response response = http.send(request, Deadline.after(Duration.ofMinutes(1)))) {
      return new String(response.bytes(Limit.FILE_BYTES), UTF_8);
    }
  }

  @Test
  void eachHostOfAGatewayHasOneConnectionUnderItsOwnName() throws Exception {
    TestCertificate certificate = TestCertificate.issue("/CN=gateway", folder);
    try (Http2Gateway gateway = new Http2Gateway(certificate.server())) {
      assertThat(List.of("localhost", "127.0.0.1", "localhost", "127.0.0.1"))
          .map(host -> get(host, gateway.port(), trusting(certificate.pem())))
          .containsExactly("localhost", "", "localhost", "");
      assertThat(gateway.connections).hasValue(2);
    }
  }

  @Test
  void aNameWithAnUnderscoreOrAFinalDotIsSentToo() throws IOException {
    try (SSLSocket socket = (SSLSocket) Tls.SYSTEM.sockets().factory().createSocket()) {
      NamingSockets.named(socket, "chart_museum.");
      assertThat(socket.getSSLParameters().getServerNames())
          .map(name -> new String(name.getEncoded(), UTF_8))
          .containsExactly("chart_museum");
    }
  }

  @Test
  void trustsTheCertificatesOfABundleWhateverElseItHolds() throws Exception {
    TestCertificate own = TestCertificate.issue("/CN=own", folder);
    TestCertificate other = TestCertificate.issue("/CN=other", folder);
    String nameless = TestCertificate.issue("/", folder).pem();
    try (Http2Gateway gateway = new Http2Gateway(own.server())) {
      for (String bundle :
          List.of(
              own.pem() + own.key(),
              own.key() + other.pem() + "# ours\r\n" + own.pem().replace("\n", "\r\n") + "the end",
              nameless + own.pem().strip())) {
        assertThat(get("localhost", gateway.port(), trusting(bundle))).isEqualTo("localhost");
      }
      assertThatThrownBy(() -> get("localhost", gateway.port(), trusting(other.pem() + own.key())))
          .hasMessageContaining("unknown authority");
    }
    assertThatThrownBy(() -> trusting(own.key())).hasMessageContaining("holds no certificate");
  }

  @Test
  void namesAnEmptySubjectAsTheCauseInASecretAndInAHandshake() throws Exception {
    String pem = TestCertificate.issue("/", folder).pem();
    assertThatThrownBy(() -> trusting(pem)).hasMessageContaining("'ca.crt' has an empty subject");

    // Java cannot serve such a certificate either.
    String line = "openssl s_server -www -accept 127.0.0.1:0 -cert crt -key key";
    Process server = new ProcessBuilder(line.split(" ", -1)).directory(folder.toFile()).start();
    try (BufferedReader said = server.inputReader()) {
      String address =
          said.lines().filter(one -> one.startsWith("ACCEPT")).findFirst().orElseThrow();
      int port = Integer.parseInt(address.replaceFirst(".*:", ""));
      assertThatThrownBy(() -> get("127.0.0.1", port, Tls.UNVERIFIED))
          .hasMessageContaining("the server's certificate has an empty subject");
    } finally {
      server.destroyForcibly();
    }
  }
}
