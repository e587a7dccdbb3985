package dev.weir.clients.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigsTest {
  @TempDir Path folder;

  @Test
  void theFirstFileToNameAThingWinsAndPathsStartAtTheirOwnFile() throws IOException {
    write("keys/token", "from-file");
    List<Path> files =
        List.of(
            write("empty", "# nothing yet\n"),
            write("choice", "current-context: prod"),
            write(
                "clusters/config",
                """
                current-context: dev
                contexts:
                - {name: prod, context: {cluster: prod, user: me}}
                - {name: dev, context: {cluster: dev, user: me}}
                clusters: [{name: prod, cluster: {server: "https://prod", certificate-authority: ca.crt}}]
                """),
            write(
                "keys/config",
                """
                clusters:
                - {name: prod, cluster: {server: "https://shadowed"}}
                - {name: dev, cluster: {server: "https://dev"}}
                users: [{name: me, user: {tokenFile: token}}]
                """));

    KubeConfig merged = Kubeconfigs.merge(files, "");

    assertThat(merged.getServer()).isEqualTo("https://prod");
    assertThat(merged.getCertificateAuthorityFile()).isEqualTo(folder + "/clusters/ca.crt");
    assertThat(merged.getCredentials()).containsEntry("token", "from-file");
    assertThat(Kubeconfigs.merge(files, "dev").getServer()).isEqualTo("https://dev");
    assertThatThrownBy(() -> Kubeconfigs.merge(files, "qa")).hasMessage("it has no context \"qa\"");
  }

  @Test
  void aBrokenFileIsNamedButNotQuoted() throws IOException {
    List<Path> files = List.of(write("broken", "users: [{token: hunter2"));

    assertThatThrownBy(() -> Kubeconfigs.merge(files, ""))
        .hasMessage(files.getFirst() + " is not a valid kubeconfig");
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
