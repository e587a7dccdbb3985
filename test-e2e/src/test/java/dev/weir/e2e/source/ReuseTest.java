package dev.weir.e2e.source;

import static dev.weir.e2e.source.Fixtures.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Registry;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Site;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Artifacts that are made from earlier ones. */
class ReuseTest {
  @AutoClose private final Sandbox box = new Sandbox();
  private final Registry registry = Registry.shared();
  private final String path = box.namespace() + "/app";

  @Test
  void aLargeTarballDoesNotDependOnTheOneBeforeAndFluxReadsIt() {
    Map<String, String> content = new HashMap<>();
    for (int i = 0; i < 200; i++) {
      content.put("docs/" + i, ("line " + i + "\n").repeat(1000));
    }
    box.repo().commit(content);
    LiveObject source = box.gitRepository();
    source.awaitReady();

    content.put("docs/77", "changed");
    box.repo().commit(content);
    source.reconcile();

    assertThat(files(source)).isEqualTo(content);
    LiveObject fresh = Fixtures.git(box, "fresh", box.repo().url(), "");
    assertThat(fresh.awaitReady().at("/status/artifact/digest").asText())
        .isEqualTo(source.text("/status/artifact/digest"));
    // crane pushes the tarball as it is, and flux unpacks it with the code of Flux's controllers.
    Command.run(
            "crane",
            "append",
            "--oci-empty-base",
            "--new_layer=" + Fixtures.download(source),
            "--new_tag=" + registry.host() + "/" + path + ":pieced")
        .ok();
    Path unpacked = Host.folder("pulled");
    Command.run("flux", "pull", "artifact", registry.url(path + ":pieced"), "--output=" + unpacked)
        .ok();
    content.forEach((name, text) -> assertThat(unpacked.resolve(name)).hasContent(text));
  }

  @Test
  void aLayerIsSharedOnlyUnderTheSameCredentialsAndRules() {
    registry.pushArtifact(path + ":latest", Map.of("a", "1", "b", "2"));
    for (String user : new String[] {"reader", "lister"}) {
      Fixtures.secret(box, user, Map.of("username", user, "password", "secret"));
    }
    try (Site site =
        new Site(
            Site.Security.TLS,
            exchange -> {
              String login = Site.authorization(exchange);
              if (login.isEmpty()) {
                Site.answer(exchange, 401, "");
              } else if (exchange.getRequestURI().getPath().contains("/blobs/")
                  && !login.equals(Site.basic("reader", "secret"))) {
                Site.answer(exchange, 403, "");
              } else {
                Site.forwardingTo("http://" + registry.host()).handle(exchange);
              }
            })) {
      LiveObject first = oci(site, "first", "secretRef: {name: reader}");
      first.awaitReady();
      LiveObject second = oci(site, "second", "secretRef: {name: reader}");

      assertThat(files(second)).containsOnlyKeys("a", "b");
      assertThat(second.text("/status/artifact/metadata/org.opencontainers.image.source"))
          .isEqualTo("test-source");
      assertThat(site.visits()).filteredOn(visit -> visit.uri().contains("/blobs/")).hasSize(1);
      assertThat(files(oci(site, "ignoring", "secretRef: {name: reader}, ignore: b")))
          .containsOnlyKeys("a");
      assertThat(
              oci(site, "stranger", "secretRef: {name: lister}")
                  .awaitFailure("OCIArtifactLayerOperationFailed"))
          .contains("access denied");
    }
  }

  private LiveObject oci(Site site, String name, String spec) {
    return Fixtures.source(
        box,
        "OCIRepository",
        name,
        "insecure: true, url: 'oci://127.0.0.1:%d/%s', %s".formatted(site.port(), path, spec));
  }
}
