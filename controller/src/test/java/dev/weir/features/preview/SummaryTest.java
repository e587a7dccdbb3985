package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.Programs;
import dev.weir.features.preview.report.FindingLines;
import dev.weir.values.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a reviewer reads first. */
class SummaryTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  static String workload(String kind, String name, String spec, String container) {
    return """
    ---
    apiVersion: apps/v1
    kind: %s
    metadata: {name: %s, namespace: ops}
    spec:
      %s
      selector: {matchLabels: {app: %2$s}}
      template:
        metadata: {labels: {app: %2$s}}
        spec: {containers: [{name: main, %s}]}
    """
        .formatted(kind, name, spec, container);
  }

  private void writeApps(int version, String more) {
    repo.write(
            "apps/kustomization.yaml",
            "{namespace: ops, resources: [a.yaml], configMapGenerator: [{name: page, literals: [a=%d]}]}"
                .formatted(version))
        .write(
            "apps/a.yaml",
            workload("Deployment", "web", "", "image: 'web:" + version + "'"),
            workload("Deployment", "idle", "replicas: 0", "image: 'web:" + version + "'"),
            workload("Deployment", "scaled", "replicas: " + version, "image: other"),
            workload(
                "DaemonSet",
                "manual",
                "updateStrategy: {type: OnDelete}",
                "image: other, args: ['" + version + "']"),
            workload(
                "Deployment",
                "reader",
                "",
                "image: other, envFrom: [{configMapRef: {name: page}}]"),
            more);
  }

  @Test
  void aCommentStartsWithLossesImagesAndRestarts() {
    repo.write("cluster/all.yaml", kustomization("apps", ""));
    writeApps(1, configMap("old", "") + object("PersistentVolumeClaim", "data", ""));
    repo.commit();
    writeApps(2, workload("Deployment", "fresh", "", "image: 'fresh:1'"));

    assertThat(repo.diff("-o", "markdown").out().replaceAll("page-\\w+", "page-HASH"))
        .startsWith(
            """
            ### 2 pruned, 1 held, 2 created, 5 changed in 1 owner

            **Deleted**

            - `ConfigMap/ops/old`
            - `ConfigMap/ops/page-HASH` (replaced under a new hash)

            **Held until approved**

            - `PersistentVolumeClaim/ops/data` (`data would be lost; it holds data`)

            **Images**

            - `web:1` → `web:2` in `Deployment/ops/idle`, `Deployment/ops/web`
            - new: `fresh:1` in `Deployment/ops/fresh`

            **Restarts**

            - `Deployment/ops/reader` (`ConfigMap/page`)
            - `Deployment/ops/web` (`image`)

            """);
    JsonNode json = Yaml.KUBECTL.first(repo.diff("-o", "json").out(), "diff");
    assertThat(json.path("held")).hasToString("[\"PersistentVolumeClaim/ops/data\"]");
    assertThat(json.path("deleted")).hasSize(2);
    assertThat(json.at("/images/1"))
        .hasToString(
            "{\"object\":\"Deployment/ops/web\",\"before\":\"web:1\",\"after\":\"web:2\"}");
    assertThat(json.at("/restarts/1"))
        .hasToString("{\"object\":\"Deployment/ops/web\",\"causes\":[\"image\"]}");
  }

  @Test
  void anImageIsMaskedWhereItStemsFromASecretAndIsNeverMarkup() {
    String owner = kustomization("apps", "postBuild: {substituteFrom: [{kind: Secret, name: s}]}");
    String secret = object("Secret", "s", "stringData: {tag: %s}");
    String hidden = workload("Deployment", "hidden", "", "image: 'web:${tag}'");
    repo.write("cluster/all.yaml", owner, secret.formatted("hunter2one"))
        .write("apps/a.yaml", hidden, workload("Deployment", "odd", "", "image: a"))
        .commit()
        .write("cluster/all.yaml", owner, secret.formatted("hunter2two"))
        .write("apps/a.yaml", hidden, workload("Deployment", "odd", "", "image: \"`<b>\\n@all\""));

    assertThat(repo.diff("-o", "markdown").out())
        .contains("- `web:***` → `web:***` in", "- `a` → `\\u0060\\u003cb>\\u000a@all` in")
        .doesNotContain("hunter2");
    assertThat(repo.diff("-o", "json").out()).doesNotContain("hunter2");
  }

  @Test
  void oldFindingsAreFoldedAndOneCauseIsListedOnce() {
    String owners =
        IntStream.range(0, 30)
            .mapToObj(i ->
                kustomization(
                    "app" + i,
                    "path: ./empty, postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"))
            .collect(Collectors.joining());
    repo.write("cluster/all.yaml", owners)
        .write("empty/a.yaml", "")
        .commit()
        .write("cluster/all.yaml", configMap("above", ""), owners);

    Programs.Result result = repo.diff("-o", "markdown");

    assertThat(result.out())
        .startsWith("### 1 created in 1 owner\n")
        .containsOnlyOnce("Secret/ops/vars")
        .containsSubsequence(
            "+ created",
            "<details><summary>Found before this change too: 30 unresolved",
            "unresolved: 30 times: needs Secret/ops/vars",
            "and 25 more");
    assertThat(result.err())
        .containsOnlyOnce("Secret/ops/vars")
        .contains("Kustomization/ops/app29");
  }

  @Test
  void downloadsThatFailAlikeOnOneHostAreOneCause() {
    List<Finding> findings =
        Stream.of(
                "cannot fetch oci://a.example/x: GET https://a.example/v2/x/manifests/1: timed out",
                "cannot fetch oci://a.example/y: GET https://a.example/v2/y/manifests/2: timed out",
                "cannot fetch oci://a.example/z: GET https://a.example/v2/z/manifests/2: 404",
                "cannot fetch chart x 1.0 of https://b.example/charts: timed out",
                "cannot fetch chart y >=2 <3 of https://b.example/charts: timed out")
            .map(message -> new Finding(Finding.Severity.UNRESOLVED, "owner", message))
            .toList();

    assertThat(FindingLines.of(findings))
        .containsExactly(
            "unresolved: 2 times: cannot fetch oci://a.example/...: GET https://a.example/...: timed out\n  in owner, owner",
            findings.get(2).toString(),
            "unresolved: 2 times: cannot fetch a chart of https://b.example/...: timed out\n  in owner, owner");
  }
}
