package dev.weir.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another owner takes an object just before Weir writes to it, and Weir's watches do not tell. */
class StaleCacheTest {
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
  void anArtifactThatIsTakenOverGetsNoStatus() {
    justBefore(
        "/externalartifacts/a/status?",
        () -> artifact("source.extensions.fluxcd.io/generator: none", PACKAGE));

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
                labels: {%s}
              spec: {interval: 1h, suspend: true, chart: ./theirs, sourceRef: {kind: GitRepository, name: repo}}
              """
                  .formatted(name, labelsOf("helm")));
        });

    LiveObject release = box.apply(release("name: ours"));

    assertThat(release.awaitFailure("ArtifactFailed"))
        .contains("belongs to HelmRelease/%s/theirs".formatted(box.namespace()));
    delete(release);
    assertThat(box.object("HelmChart", name).text("/spec/chart")).isEqualTo("./theirs");
  }

  @Test
  void anArtifactWhoseAnswerIsLostStillGoesWithItsGenerator() {
    gateway.beforeAnswer(request -> {
      if (request.uri().contains("/externalartifacts/a?")) {
        gateway.refuse(next -> next.uri().contains("/externalartifacts/a?") ? 500 : 0);
        throw new IllegalStateException("the answer is lost");
      }
    });
    LiveObject generator = box.apply(generator("name: ours"));
    generator.awaitFailure("ReconciliationFailed");
    LiveObject artifact = box.object("ExternalArtifact", "a");
    assertThat(artifact.exists()).isTrue();

    generator.delete();

    generator.awaitGone();
    assertThat(artifact.exists()).isFalse();
  }

  @Test
  void whatANewReleaseHasAdoptedIsNotPruned() {
    box.push(Map.of("stays.yaml", configMap("stays", ""), "taken.yaml", configMap("taken", "")));
    LiveObject app = box.kustomization("app", "");
    app.awaitReady();
    cacheAllShards(app);
    blindTo("helmreleases");
    releaseWith("taken");
    LiveObject taken = box.object("ConfigMap", "taken");
    taken.patch("metadata: {labels: {%s}}".formatted(labelsOf("helm")));

    app.awaitText("/status/lastAppliedRevision", box.push(Map.of(), "taken.yaml"));

    assertThat(taken.exists()).isTrue();
    assertThat(app.get().at("/status/inventory/entries")).hasSize(1);
  }

  @Test
  void whatNewOwnersHaveMadeIsNotTaken() {
    box.push(Map.of("stays.yaml", configMap("stays", "")));
    LiveObject app = box.kustomization("app", "");
    app.awaitReady();
    cacheAllShards(app);
    blindTo("helmreleases", "kustomizations");
    releaseWith("a");
    rival(
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: theirs, %s}
        spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: repo}}
        """
            .formatted(NO_SHARD));
    LiveObject a = rival(configMap("a", labelsOf("helm")));
    LiveObject b = rival(configMap("b", labelsOf("kustomize")));

    box.push(Map.of("a.yaml", configMap("a", "by: app"), "b.yaml", configMap("b", "by: app")));

    app.awaitEvent("HelmRelease/%s/theirs, which keeps it".formatted(box.namespace()));
    app.awaitEvent("Kustomization/%s/theirs, which keeps it".formatted(box.namespace()));
    assertThat(a.text("/metadata/labels/by")).isEmpty();
    assertThat(b.text("/metadata/labels/by")).isEmpty();
  }

  /** Acts before Weir's first write to a path, and hides that from its watches. */
  private void justBefore(String path, Runnable act) {
    gateway.refuse(request -> {
      if (request.isWrite() && request.uri().contains(path)) {
        blindTo("externalartifacts", "artifactgenerators", "helmcharts", "helmreleases");
        act.run();
      }
      return 0;
    });
  }

  /** A shard has a cache of other shards' owners, which can go stale, only after a prune. */
  private void cacheAllShards(LiveObject app) {
    app.awaitText(
        "/status/lastAppliedRevision", box.push(Map.of("spare.yaml", configMap("spare", ""))));
    app.awaitText("/status/lastAppliedRevision", box.push(Map.of(), "spare.yaml"));
  }

  /** Makes the lists and watches of some kinds fail. */
  private void blindTo(String... resources) {
    gateway.refuse(request ->
        Stream.of(resources).anyMatch(each -> request.uri().contains("/" + each + "?")) ? 503 : 0);
    gateway.dropWatches();
  }

  /** The HelmRelease {@code theirs} of another shard, whose inventory has a ConfigMap. */
  private void releaseWith(String configMap) {
    rival(release("name: theirs, " + NO_SHARD))
        .patchStatus(
            "inventory: {entries: [{id: %s_%s__ConfigMap, v: v1}]}"
                .formatted(box.namespace(), configMap));
  }

  private String labelsOf(String controller) {
    return "%1$s.toolkit.fluxcd.io/name: theirs, %1$s.toolkit.fluxcd.io/namespace: %2$s"
        .formatted(controller, box.namespace());
  }

  private static String configMap(String name, String labels) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {%s}}}"
        .formatted(name, labels);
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
