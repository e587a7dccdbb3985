package dev.weir.features.kustomization;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.kustomize.Kustomization;
import dev.weir.api.meta.ApiJson;
import dev.weir.clients.kube.KubeJson;
import dev.weir.services.desired.Build;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenditionTest {
  private static Kustomization with(boolean deletes) {
    String json =
        """
        {"metadata": {"name": "app"}, "spec": {"interval": "1h", "prune": %1$s, "force": %1$s,
         "sourceRef": {"kind": "GitRepository", "name": "repo"}}}
        """
            .formatted(deletes);
    return ApiJson.decode(KubeJson.read(json.getBytes(UTF_8)), Kustomization.class);
  }

  @ParameterizedTest
  @CsvSource({"true, true, true", "true, false, false", "false, true, false"})
  void anEarlierVersionDeletesOnlyIfItsSpecAndThePresentOneAllowIt(
      boolean then, boolean now, boolean deletes) {
    Rendition earlier =
        new Rendition(
            with(then),
            new Build(List.of(), "digest", List.of(), List.of()),
            Revision.of(Map.of("revision", "main")));

    assertThat(Rendition.of(earlier.snapshot(Map.of()), with(now)).kustomization().spec())
        .isEqualTo(with(deletes).spec());
  }
}
