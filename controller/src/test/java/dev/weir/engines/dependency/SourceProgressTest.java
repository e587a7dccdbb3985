package dev.weir.engines.dependency;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.Yaml;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceProgressTest {
  private static final String GIT = "sourceRef: {kind: GitRepository, name: git}";
  private static final String INDEX = "sourceRef: {kind: HelmRepository, name: index}";

  /** By name. Each source offers the revision {@code new}, and each chart the version 2. */
  private static final Map<String, JsonNode> SOURCES =
      Map.of(
          "git", object("GitRepository", "", "artifact: {revision: new}"),
          "other", object("GitRepository", "", "artifact: {revision: new}"),
          "index", object("HelmRepository", "", "artifact: {revision: new}"),
          "oci", object("OCIRepository", "", "artifact: {revision: 'v2@new'}"),
          "fresh", chart(GIT, "new"),
          "stale", chart(GIT, "old"),
          "public", chart(INDEX, "old"),
          "public2", chart(INDEX, "old"),
          "served", object("Stack", GIT, "lastAppliedRevision: new"),
          "late", object("Stack", GIT, "lastAppliedRevision: old"));

  private static JsonNode chart(String source, String observed) {
    return object(
        "HelmChart",
        source,
        "artifact: {revision: '2'}, observedSourceArtifactRevision: " + observed);
  }

  private static JsonNode object(String kind, String spec, String status) {
    return Yaml.KUBECTL.first(
        "{apiVersion: %s/v1, kind: %s, metadata: {namespace: x}, spec: {%s}, status: {%s}}"
            .formatted(kind.equals("Lab") ? "example.com" : "any.fluxcd.io", kind, spec, status),
        "test");
  }

  /** From a kind, the name of its source and what it has applied. */
  private static JsonNode owner(String words) {
    String[] parts = (words + " none").split(" ", -1);
    return switch (parts[0]) {
      case "release" ->
          object(
              "HelmRelease",
              "",
              "helmChart: x/%s, lastAttemptedRevision: '%s'".formatted(parts[1], parts[2]));
      case "ociRelease" ->
          object(
              "HelmRelease",
              "chartRef: {kind: OCIRepository, name: oci}",
              "lastAttemptedRevisionDigest: " + parts[2]);
      case "instance" ->
          object("Lab", "", "stack: x/%s, lastAppliedRevision: %s".formatted(parts[1], parts[2]));
      case "generator" ->
          object(
              "ArtifactGenerator",
              "sources: [{alias: a, kind: GitRepository, name: git}]",
              "observedSourcesDigest: '%s'"
                  .formatted(
                      SourceProgress.digestOf(
                          Map.of("a", Yaml.KUBECTL.first("revision: " + parts[2], "test")))));
      default ->
          object(
              parts[0],
              "sourceRef: {kind: GitRepository, name: %s}".formatted(parts[1]),
              "lastAppliedRevision: " + parts[2]);
    };
  }

  @ParameterizedTest
  @CsvSource({
    "Kustomization git old, Kustomization git, true",
    "Kustomization git new, Kustomization git, false",
    "Kustomization other old, Kustomization git, false",
    "Stack git old, Kustomization git, true",
    "Kustomization git old, release fresh, true",
    "Kustomization git old, instance served, true",
    "Kustomization git old, generator git, true",
    "Kustomization git old, release public, false",
    "release fresh 2, Kustomization git, false",
    "release fresh 1, Kustomization git, true",
    "release stale 2, Kustomization git, true",
    "release stale 1, Kustomization other, false",
    "release public 1, release public2, false",
    "ociRelease oci old, ociRelease oci, true",
    "ociRelease oci new, ociRelease oci, false",
    "instance served new, Kustomization git, false",
    "instance served old, Kustomization git, true",
    "instance late old, Kustomization git, true",
    "instance served old, instance served, true",
    "generator git old, Kustomization git, true",
    "generator git new, Kustomization git, false",
  })
  void aDependencyIsBehindOnlyOnASourceThatItShares(
      String dependency, String dependant, boolean isBehind) {
    SourceProgress progress = new SourceProgress(id -> Optional.ofNullable(SOURCES.get(id.name())));

    assertThat(progress.isBehind(owner(dependency), owner(dependant))).isEqualTo(isBehind);
  }
}
