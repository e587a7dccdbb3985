package dev.weir.clients.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Programs;
import dev.weir.clients.http.Deadline;
import dev.weir.clients.http.Http;
import dev.weir.clients.http.Mirrors;
import dev.weir.clients.http.ProxySettings;
import dev.weir.clients.http.Route;
import dev.weir.clients.http.SecretData;
import dev.weir.values.fault.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.sshd.common.keyprovider.FileKeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gerrit and Google's servers name users by e-mail address, which no account of sshd's can be. */
class SshUserTest {
  @ParameterizedTest
  @ValueSource(strings = {"me+ci@example.com", "me+ci%40example.com"})
  void logsInUnderAnEmailAddress(String user, @TempDir Path folder) throws IOException {
    Programs.run(folder, "ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", "key").ok();
    List<String> users = new CopyOnWriteArrayList<>();
    try (SshServer server = SshServer.setUpDefaultServer();
        GitClient git =
            new GitClient(folder, new Http(ProxySettings.NONE, Mirrors.NONE, Limits.DEFAULT))) {
      server.setHost("127.0.0.1");
      server.setKeyPairProvider(new FileKeyPairProvider(folder.resolve("key")));
      server.setPublickeyAuthenticator((name, _, _) -> {
        users.add(name);
        return false;
      });
      server.start();
      String hosts =
          "[127.0.0.1]:" + server.getPort() + " " + Files.readString(folder.resolve("key.pub"));
      SecretData secret =
          new SecretData(
              Map.of(
                  "identity", Files.readAllBytes(folder.resolve("key")),
                  "known_hosts", hosts.getBytes(StandardCharsets.UTF_8)));
      String url = "ssh://%s@127.0.0.1:%d/p/repo".formatted(user, server.getPort());
      assertThatThrownBy(() ->
              git.fetch(
                  GitRemote.from(url, secret, Route.DEFAULT),
                  new GitSelector.Branch("main"),
                  Deadline.after(Duration.ofMinutes(1))))
          .hasMessageContaining("Cannot log in");
    }
    assertThat(users).containsOnly("me+ci@example.com");
  }
}
