package dev.weir.clients.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.LocalServer;
import dev.weir.TestCertificate;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Mirrors;
import dev.weir.clients.http.ProxySettings;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.clients.http.Urls;
import dev.weir.values.fault.Limits;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How real registries ask for a login, and end one. */
class SessionTest {
  private static final String BASIC = Urls.basic("user", "password");

  final AtomicLong nanos = new AtomicLong();
  final Http http = new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT);
  final OciClient client = new OciClient(http, nanos::get);
  final List<String> tokenQueries = new CopyOnWriteArrayList<>();
  final List<String> refused = new CopyOnWriteArrayList<>();
  volatile String challenges = "Bearer realm=\"REALM\"";
  volatile String accepted = "Bearer 1";
  volatile int refusal = 401;
  @AutoClose final LocalServer server = new LocalServer(this::serve);

  private void serve(HttpExchange exchange) throws IOException {
    String sent = Objects.toString(exchange.getRequestHeaders().getFirst("Authorization"), "");
    String body = "{\"tags\": [\"v1\"]}";
    if (exchange.getRequestURI().getPath().equals("/token")) {
      tokenQueries.add(exchange.getRequestURI().getQuery());
      body = "{\"token\": \"%d\", \"expires_in\": 300}".formatted(tokenQueries.size());
    } else if (!sent.equals(accepted)) {
      int status = sent.isEmpty() ? 401 : refusal;
      if (!sent.isEmpty()) {
        refused.add(sent);
      }
      if (status == 401) {
        String offers = challenges.replace("REALM", server.url() + "/token");
        exchange.getResponseHeaders().put("WWW-Authenticate", offers.lines().toList());
      }
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }

  private List<String> tags(String address, Logins logins) {
    return client
        .open(
            "oci://" + address + "/app",
            new RegistryAccess(logins, Route.DEFAULT, true),
            Deadline.after(Duration.ofMinutes(1)))
        .tags();
  }

  /** A mirror that names its scheme spares the try with TLS, which this server never answers. */
  private Registry open(Logins logins) {
    String url = "oci://" + server.address();
    Mirrors plain = new Mirrors(List.of(new Mirrors.Rule(url, server.url())), false);
    return new OciClient(new Http(ProxySettings.NONE, plain, Limits.DEFAULT), nanos::get)
        .open(
            url + "/app",
            new RegistryAccess(logins, Route.DEFAULT, false),
            Deadline.after(Duration.ofMinutes(1)));
  }

  @Test
  void keepsATokenForAsLongAsItSaysAndNeverSendsItLater() {
    Registry registry = open(Logins.NONE);
    registry.tags();
    nanos.addAndGet(Duration.ofSeconds(200).toNanos());
    registry.tags();
    assertThat(tokenQueries).hasSize(1);

    nanos.addAndGet(Duration.ofSeconds(100).toNanos());
    accepted = "Bearer 2";
    assertThat(registry.tags()).containsExactly("v1");
    assertThat(refused).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 401, 403})
  void replacesARefusedTokenOnceInEachCall(int status) {
    refusal = status;
    Registry registry = open(Logins.NONE);
    registry.tags();
    accepted = "Bearer 2";
    assertThat(registry.tags()).containsExactly("v1");

    accepted = "nothing";
    assertThatThrownBy(registry::tags).hasMessageContaining("HTTP " + status);
    assertThat(tokenQueries).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bearer realm=\"REALM\",service=\"s\"\nBASIC realm=\"Nexus\"",
        "Basic realm=\"Nexus\"\nbearer Realm=REALM, service=s",
        "Negotiate, Basic realm=\"a, Bearer \\\"b\\\"\", Bearer service = \"s\", realm=\"REALM\"",
        "Bearer realm=\"REALM\",service=\"s\", Basic realm=\"other\",service=\"other\""
      })
  void findsTheBearerChallengeAmongOthers(String offered) {
    challenges = offered;
    assertThat(open(Logins.NONE).tags()).containsExactly("v1");
    assertThat(tokenQueries).containsExactly("scope=repository:app:pull&service=s");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Basic\nBearer realm=REALM", "Bearer realm=REALM-broken\nBasic"})
  void goesOnToTheNextChallengeUntilOneWorks(String offered) {
    challenges = offered;
    accepted = offered.startsWith("Basic") ? "Bearer 1" : BASIC;
    String config =
        "{\"auths\": {\"%s\": {\"username\": \"user\", \"password\": \"password\"}}}"
            .formatted(server.address());
    Logins logins =
        Logins.from(new SecretData(Map.of(".dockerconfigjson", config.getBytes(UTF_8))), "");
    assertThat(open(logins).tags()).containsExactly("v1");
  }

  @Test
  void asksForTheScopesOfTheChallengeFirst() {
    challenges = "Bearer realm=\"REALM\",scope=\"repository:up/app:pull,push aws\"";
    open(Logins.NONE).tags();
    assertThat(tokenQueries)
        .containsExactly(
            "scope=repository:up/app:pull,push&scope=aws&scope=repository:app:pull&service=");
  }

  @Test
  void usesPlainHttpOnlyIfWhatAnswersWithTlsIsNoRegistry(@TempDir Path folder) throws Exception {
    SSLContext tls = TestCertificate.issue("/CN=ingress", folder).server();
    try (ServerSocket ingress = listen(tls, 404);
        ServerSocket registry = listen(tls, 200)) {
      assertThat(tags("127.0.0.1:" + ingress.getLocalPort(), Logins.NONE)).containsExactly("plain");
      assertThatThrownBy(() -> tags("127.0.0.1:" + registry.getLocalPort(), Logins.NONE))
          .hasMessageContaining("not found (https://");
    }
  }

  /** One port stands for 443 and 80. With TLS, all but {@code /v2/} is a 404. */
  private static ServerSocket listen(SSLContext tls, int statusOfRoot) throws IOException {
    ServerSocket listener = new ServerSocket(0, 0, InetAddress.getByName("127.0.0.1"));
    Thread.startVirtualThread(() -> {
      while (!listener.isClosed()) {
        try (Socket socket = listener.accept()) {
          answer(socket, tls, statusOfRoot);
        } catch (IOException _) {
          // The client or the test has ended.
        }
      }
    });
    return listener;
  }

  private static void answer(Socket plain, SSLContext tls, int statusOfRoot) throws IOException {
    byte[] first = plain.getInputStream().readNBytes(1);
    boolean secure = first.length == 1 && first[0] != 'G';
    try (Socket socket =
        secure
            ? tls.getSocketFactory().createSocket(plain, new ByteArrayInputStream(first), true)
            : plain) {
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String head = in.lines().takeWhile(line -> !line.isEmpty()).toList().toString();
      int status = !secure ? 200 : head.contains("/v2/ ") ? statusOfRoot : 404;
      String answer =
          "HTTP/1.1 " + status + " X\r\nConnection: close\r\n\r\n{\"tags\": [\"plain\"]}";
      socket.getOutputStream().write(answer.getBytes(UTF_8));
    }
  }
}
