package dev.weir.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Someone takes a name just before Weir writes to it, and Weir's watches do not tell. */
class NameRaceTest {
  private static final String NO_SHARD = "labels: {%s: none}".formatted(Sandbox.SHARD_LABEL);
  private static final String PACKAGE = "{kind: Package, name: theirs}";

  @AutoClose private final Sandbox box = new Sandbox();
  @AutoClose private final Gateway gateway = new Gateway(box.plane());

  @BeforeEach
  void start() {
    box.startOwnWeir(gateway.environment(), "--min-retry-delay=100ms", "--max-retry-delay=2s");
    box.push(Map.of("f", ""));
  }

  @Test
  void anotherControllerKeepsItsArtifact() {
    justBefore("/externalartifacts/a?", () -> artifact("", PACKAGE));

    assertLoses(box.apply(generator("name: ours")), "belongs to Package/theirs");
  }

  @Test
  void aNewGeneratorKeepsItsArtifact() {
    justBefore(
        "/externalartifacts/a?",
        () ->
            artifact(
                "source.extensions.fluxcd.io/generator: '%s'"
                    .formatted(rival(generator("name: theirs, " + NO_SHARD)).text("/metadata/uid")),
                "{kind: ArtifactGenerator, name: theirs}"));

    assertLoses(box.apply(generator("name: ours")), "belongs to ArtifactGenerator/theirs");
  }

  @Test
  void anArtifactThatReplacesOursGetsNoStatus() {
    justBefore(
        "/externalartifacts/a/status?",
        () -> {
          box.object("ExternalArtifact", "a").delete();
          artifact("", PACKAGE);
        });

    LiveObject generator = box.apply(generator("name: ours"));

    generator.awaitFailure("ReconciliationFailed");
    assertArtifactOutlasts(generator);
  }

  @Test
  void aNewReleaseKeepsItsHelmChart() {
    String name = box.namespace() + "-ours";
    justBefore(
        "/helmcharts/" + name + "?",
        () -> {
          rival(release("name: theirs, " + NO_SHARD));
          rival(
              """
              apiVersion: source.toolkit.fluxcd.io/v1
              kind: HelmChart
              metadata:
                name: %s
                labels: {helm.toolkit.fluxcd.io/name: theirs, helm.toolkit.fluxcd.io/namespace: %s}
              spec: {interval: 1h, suspend: true, chart: ./theirs, sourceRef: {kind: GitRepository, name: repo}}
              """
                  .formatted(name, box.namespace()));
        });

    LiveObject release = box.apply(release("name: ours"));

    assertThat(release.awaitFailure("ArtifactFailed"))
        .contains("belongs to HelmRelease/%s/theirs".formatted(box.namespace()));
    delete(release);
    assertThat(box.object("HelmChart", name).text("/spec/chart")).isEqualTo("./theirs");
  }

  /** Acts before Weir's first write to a path. From then on its lists and watches fail. */
  private void justBefore(String path, Runnable act) {
    AtomicBoolean blind = new AtomicBoolean();
    gateway.refuse(request -> {
      if (request.isWrite() && request.uri().contains(path) && !blind.getAndSet(true)) {
        gateway.dropWatches();
        act.run();
      }
      return blind.get() && (request.isWatch() || request.uri().contains("limit=")) ? 503 : 0;
    });
  }

  private void assertLoses(LiveObject generator, String message) {
    assertThat(generator.awaitFailure("ReconciliationFailed")).contains(message);
    assertThat(generator.get().at("/status/inventory")).isEmpty();
    assertArtifactOutlasts(generator);
  }

  private void assertArtifactOutlasts(LiveObject generator) {
    delete(generator);
    JsonNode artifact = box.object("ExternalArtifact", "a").get();
    assertThat(artifact.at("/spec/sourceRef/name").asText()).isEqualTo("theirs");
    assertThat(artifact.at("/status/artifact")).isEmpty();
  }

  private void delete(LiveObject owner) {
    gateway.refuse(_ -> 0);
    owner.delete();
    owner.awaitGone();
  }

  /** Applies an object without the label of this test's shard. */
  private LiveObject rival(String yaml) {
    return box.kube().apply(box.namespace(), yaml);
  }

  private void artifact(String labels, String owner) {
    rival(
        """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: ExternalArtifact
        metadata: {name: a, labels: {%s}}
        spec: {sourceRef: %s}
        """
            .formatted(labels, owner));
  }

  private static String generator(String metadata) {
    return """
    apiVersion: source.extensions.fluxcd.io/v1beta1
    kind: ArtifactGenerator
    metadata: {%s}
    spec:
      sources: [{alias: repo, kind: GitRepository, name: repo}]
      artifacts: [{name: a, copy: [{from: "@repo/**", to: "@artifact/"}]}]
    """
        .formatted(metadata);
  }

  private static String release(String metadata) {
    return """
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {%s}
    spec: {interval: 1h, chart: {spec: {chart: ./ours, sourceRef: {kind: GitRepository, name: repo}}}}
    """
        .formatted(metadata);
  }
}
