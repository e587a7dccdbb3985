package dev.weir.e2e.source;

import static dev.weir.e2e.source.Fixtures.git;
import static dev.weir.e2e.source.Fixtures.gitWithSecret;
import static dev.weir.e2e.source.Fixtures.revision;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.SshServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What some Git servers, and the networks in front of them, do differently. */
class GitServersTest {
  @AutoClose final Sandbox box = new Sandbox();
  final GitRepo repo = box.repo();
  final String server = repo.url().substring(0, repo.url().lastIndexOf('/'));
  final String path = repo.url().substring(server.length());

  @Test
  void followsAnHttpServerWithoutProtocolV2PastTheFirstRoundOfNegotiation() {
    repo.commit("count", "0");
    try (Site old = new Site(this::forwardWithoutProtocolV2)) {
      follow(git(box, "repo", old.url() + path, ""), 34);
    }
  }

  /** Over SSH the client reads the first answer only after two rounds. */
  @Test
  void followsAnSshServerWithoutProtocolV2PastTheSecondRound() {
    SshServer ssh = SshServer.shared();
    repo.commit("count", "0");
    follow(overSsh(ssh, "repo", "127.0.0.1"), 66);
  }

  /** A server uses v2 only for a request with the header {@code Git-Protocol}. */
  private void forwardWithoutProtocolV2(HttpExchange exchange) throws IOException {
    URLConnection backend = URI.create(server + exchange.getRequestURI()).toURL().openConnection();
    for (String name : List.of("Content-Type", "Content-Encoding")) {
      exchange
          .getRequestHeaders()
          .getOrDefault(name, List.of())
          .forEach(value -> backend.setRequestProperty(name, value));
    }
    if (exchange.getRequestMethod().equals("POST")) {
      backend.setDoOutput(true);
      exchange.getRequestBody().transferTo(backend.getOutputStream());
    }
    try (InputStream answer = backend.getInputStream()) {
      exchange.getResponseHeaders().set("Content-Type", backend.getContentType());
      exchange.sendResponseHeaders(200, 0);
      answer.transferTo(exchange.getResponseBody());
    }
  }

  private void follow(LiveObject source, int commits) {
    source.awaitReady();
    for (int count = 1; count <= commits; count++) {
      String revision = repo.commit("count", Integer.toString(count));
      assertThat(source.reconcile().at("/status/artifact/revision").asText()).isEqualTo(revision);
    }
    assertThat(source.events()).map(event -> event.path("type").asText()).containsOnly("Normal");
  }

  @Test
  void reachesAHostWhoseFirstAddressRefuses() {
    SshServer ssh = SshServer.shared();
    String revision = repo.commit("a", "");
    Path hosts =
        Host.write(Host.folder("dns").resolve("hosts"), "127.0.0.2 git.test\n127.0.0.1 git.test\n");
    box.startOwnWeir(Map.of("WEIR_JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts, "NO_PROXY", "*"));
    LiveObject http = git(box, "http", repo.url().replace("127.0.0.1", "git.test"), "");
    assertThat(List.of(http, overSsh(ssh, "ssh", "git.test")))
        .map(Fixtures::revision)
        .containsOnly(revision);
  }

  @Test
  void takesTheUserFromTheUrlAndThePasswordFromTheSecret() {
    String revision = repo.commit("a", "");
    try (Site azure =
        new Site(Site.requiring(Site.basic("org", "access-token"), Site.forwardingTo(server)))) {
      String url = azure.url().replace("://", "://org@") + path;
      assertThat(revision(gitWithSecret(box, "repo", url, Map.of("password", "access-token"))))
          .isEqualTo(revision);
    }
  }

  private LiveObject overSsh(SshServer ssh, String name, String host) {
    return gitWithSecret(
        box,
        name,
        ssh.urlOf(repo).replace("127.0.0.1", host),
        Map.of(
            "identity", ssh.newIdentity("ecdsa", ""),
            "known_hosts", ssh.knownHost("ecdsa").replace("127.0.0.1", host)));
  }
}
