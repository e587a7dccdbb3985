package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static dev.weir.features.preview.Repo.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the controller does not simply make the cluster equal to the manifests. */
class PlannedChangesTest {
  private static final String VOLUME = object("PersistentVolumeClaim", "data", "");

  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
  }

  private static String crd(String plural, String version) {
    return """
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: %s.example.com}
    spec: {group: example.com, names: {kind: K%1$s}, versions: [{name: %s}]}
    """
        .formatted(plural, version);
  }

  private static String source(String kind, String name, String spec) {
    return object(kind, name, "spec: {interval: 1h, " + spec + "}")
        .replace("apiVersion: v1", "apiVersion: source.toolkit.fluxcd.io/v1");
  }

  @Test
  void anObjectThatPassesToOrFromAReleaseStays() {
    String kept =
        configMap("kept", "")
            .replace("ops}", "ops, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}");
    String port = object("Service", "port", "spec: {type: NodePort}");
    repo.write("cluster/all.yaml", kustomization("apps", ""), release("web", ""))
        .write("apps/a.yaml", configMap("in", ""), kept, VOLUME, port)
        .chart("web", "", configMap("out", ""))
        .commit()
        .write("cluster/all.yaml", kustomization("apps", ""), release("web", "values: {a: 1}"))
        .write("apps/a.yaml", configMap("out", ""))
        .chart("web", "", configMap("in", "") + kept + VOLUME + port);

    assertThat(repo.diff().out())
        .contains(
            "~ moved Service/ops/port",
            "~ moved ConfigMap/ops/in",
            "~ moved ConfigMap/ops/out",
            "~ moved PersistentVolumeClaim/ops/data",
            "~ moved ConfigMap/ops/kept")
        .doesNotContain("orphaned", "pruned");
  }

  @Test
  void aReinstallReCreatesWorkloadsKeepsTheRestAndHoldsDataOfTheOldName() {
    String named = object("PersistentVolumeClaim", "'{{ .Release.Name }}'", "");
    repo.write("cluster/all.yaml", release("db", ""), release("types", ""))
        .chart("db", "", VOLUME + named + object("Pod", "web", ""))
        .chart("types", "", crd("as", "v1"))
        .commit()
        .write("cluster/all.yaml", release("db", "releaseName: other"));

    assertThat(repo.diff().out())
        .contains(
            "- pruned Pod/ops/web (with the old release)",
            "+ created Pod/ops/web (anew)",
            "~ changed PersistentVolumeClaim/ops/data",
            "! held PersistentVolumeClaim/ops/db (data would be lost",
            "CustomResourceDefinition/as.example.com (with its owner)")
        .doesNotContain("orphaned", "pruned PersistentVolumeClaim");
  }

  @Test
  void anUpgradeWritesWhatDriftDetectionSkipsAndOnlyItsOwnCrds() {
    String template =
        configMap("a", "size: '{{ .Values.size }}'")
            .replace(
                "ops}", "ops, annotations: {helm.toolkit.fluxcd.io/driftDetection: disabled}}");
    repo.write("cluster/all.yaml", release("web", ""))
        .chart("web", "size: 1", template)
        .write("charts/web/crds/all.yaml", crd("as", "v1"))
        .commit()
        .write("charts/web/crds/all.yaml", crd("as", "v2"), crd("bs", "v1"));

    assertThat(repo.write("cluster/all.yaml", release("web", "values: {size: 2}")).diff().out())
        .contains("changed CustomResourceDefinition/as");
    assertThat(
            repo.write(
                    "cluster/all.yaml",
                    release("web", "values: {size: 2}\nupgrade: {serverSideApply: disabled}"))
                .diff()
                .out())
        .contains(
            "changed ConfigMap/ops/a",
            "created CustomResourceDefinition/bs",
            "It leaves CustomResourceDefinition/as.example.com unchanged")
        .doesNotContain("changed CustomResourceDefinition");
    assertThat(
            repo.write("cluster/all.yaml", release("web", "upgrade: {crds: CreateReplace}"))
                .diff()
                .out())
        .contains("changed CustomResourceDefinition/as");
    assertThat(repo.write("cluster/all.yaml", release("web", "upgrade: {crds: Skip}")).diff().out())
        .doesNotContain("CustomResourceDefinition");
  }

  @Test
  void thePartsOfFluxAreNeitherAppliedNorPruned() {
    String part =
        object("Service", "source-controller", "spec: {ports: [{port: 80}]}")
            .replace(
                "ops}",
                "ops, labels: {app.kubernetes.io/part-of: flux, app.kubernetes.io/component: source-controller}}");
    repo.write("cluster/all.yaml", configMap("a", "")).write("cluster/flux.yaml", part).commit();

    assertThat(repo.render().ok()).containsOnlyOnce("(not applied)");
    assertThat(repo.write("cluster/flux.yaml", part.replace("80", "81")).diff().ok())
        .isEqualTo("No changes\n");
    assertThat(repo.write("cluster/flux.yaml", "").diff().out())
        .contains("! orphaned Service/ops/source-controller (it is part of Flux)");
  }

  @Test
  void aNamespaceGoesWithNoHoldOnceARemovedOwnerHasTakenItsContentsAlong() {
    String namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: team}}\n";
    repo.write("cluster/all.yaml", kustomization("infra", ""), kustomization("app", ""))
        .write("infra/a.yaml", configMap("a", ""), namespace)
        .write("app/a.yaml", release("web", ""))
        .chart("web", "", configMap("x", "").replace("ops}", "team}"))
        .commit()
        .write("cluster/all.yaml", kustomization("infra", ""))
        .write("infra/a.yaml", configMap("a", ""));

    assertThat(repo.diff().out())
        .contains("- pruned Namespace/team", "- pruned ConfigMap/team/x")
        .doesNotContain("held");
  }

  @Test
  void aRootThatComesOrGoesStillPrunes() {
    String root = kustomization("cluster", "");
    repo.write("cluster/all.yaml", configMap("a", ""), configMap("b", ""))
        .commit()
        .write("cluster/all.yaml", root, configMap("a", ""));
    assertThat(repo.diff().out()).contains("- pruned ConfigMap/ops/b");

    repo.commit().write("cluster/all.yaml", configMap("a", ""));
    assertThat(repo.diff().out()).contains("- pruned Kustomization/ops/cluster");
  }

  @Test
  void theCheckoutStandsOnlyForSourcesThatLeadToIt() {
    String others =
        source("GitRepository", "twin", "url: 'https://git.invalid/fleet', ref: {branch: main}")
            + source(
                "GitRepository", "tenant", "url: 'https://git.invalid/tenant', ref: {branch: main}")
            + kustomization("cluster", "")
            + kustomization("ours", "path: ./apps, sourceRef: {kind: GitRepository, name: twin}")
            + kustomization(
                "theirs", "path: ./apps, sourceRef: {kind: GitRepository, name: tenant}");
    String own =
        source(
            "GitRepository", "repo", "url: 'ssh://git@git.invalid/fleet.git', ref: {branch: main}");
    repo.write("cluster/all.yaml", own, others).write("apps/a.yaml", configMap("a", "")).commit();

    assertThat(repo.render("--tree", "--offline").ok())
        .contains("ops/ours (1 object)", "ops/theirs (not rendered)");
    assertThat(
            repo.write("cluster/all.yaml", own.replace("main", "next"), others)
                .diff("--offline")
                .err())
        .contains("unresolved: GitRepository/ops/repo: has another URL or ref");
  }

  @Test
  void aFolderInThePlaceOfABucketIsSelectedByItsRules() {
    repo.write(
            "cluster/all.yaml",
            source(
                "Bucket",
                "b",
                "bucketName: b, endpoint: s3.invalid, prefix: live/, ignore: x.yaml"),
            kustomization("apps", "path: ./, sourceRef: {kind: Bucket, name: b}"))
        .write("objects/live/a.yaml", configMap("in", ""))
        .write("objects/live/x.yaml", configMap("ignored", ""))
        .write("objects/draft/a.yaml", configMap("outside", ""));

    Programs.Result unknown = repo.render("--checkout=none", "--offline");

    assertThat(unknown.err())
        .contains("unresolved: Kustomization/ops/apps: bucket b of s3.invalid is not in the cache");
    assertThat(repo.render("--source=Bucket/ops/b=" + repo.root().resolve("objects")).ok())
        .contains("name: in\n")
        .doesNotContain("ignored", "outside");
  }
}
