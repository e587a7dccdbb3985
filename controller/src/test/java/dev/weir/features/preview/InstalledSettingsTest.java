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

class InstalledSettingsTest {
  private static final String LENIENT = "--feature-gates=StrictPostBuildSubstitutions=false";

  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void anAppWithAnUnsetVariable() {
    repo =
        Repo.in(folder)
            .write("cluster/apps.yaml", kustomization("apps", "postBuild: {substitute: {a: b}}"))
            .write("apps/a.yaml", configMap("a", "key: 'x${unset}'"));
  }

  @Test
  void anUnsetVariablePassesUnderFlux28UnlessTheCommandSaysOtherwise() {
    assertThat(repo.render().exit()).isEqualTo(2);
    repo.write("cluster/flux.yaml", instance("distribution: {version: 2.8.x}"));

    Programs.Result result = repo.render("--strict");

    assertThat(result.ok()).contains("key: x\n");
    assertThat(result.err())
        .contains(
            "note: FluxInstance/ops/flux: previewed with the settings of this Flux 2.8", LENIENT);
    Programs.Result strict = repo.render("--strict-substitute=true");
    assertThat(strict.exit()).isEqualTo(2);
    assertThat(strict.err()).doesNotContain(LENIENT);
  }

  @Test
  void findsAFluxInTheVeryBuildThatNeedsIt() {
    repo.write("apps/flux.yaml", instance("distribution: {version: 2.8.x}"));

    assertThat(repo.render().ok()).contains("key: x\n");
  }

  @Test
  void aFluxForAnotherClusterDoesNotCount() {
    repo.write(
            "cluster/spoke.yaml", kustomization("spoke", "kubeConfig: {secretRef: {name: spoke}}"))
        .write("spoke/flux.yaml", instance("distribution: {version: 2.8.x}"));

    assertThat(repo.render().err())
        .contains("fault: Kustomization/ops/apps")
        .doesNotContain("note: FluxInstance");
  }

  @Test
  void aCommitThatUpgradesFluxBringsInTheFault() {
    repo.write("cluster/flux.yaml", instance("distribution: {version: 2.8.x}"))
        .commit()
        .write("cluster/flux.yaml", instance("distribution: {version: 2.9.x}"));

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("fault: Kustomization/ops/apps", "unset");
  }

  @Test
  void readsTheValuesOfAFluxInstanceChartThatCannotBeFetched() {
    repo.write(
        "cluster/flux.yaml",
        configMap("flux", "values.yaml: 'instance: {distribution: {version: 2.8.3}}'"),
        """
        ---
        {apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: chart, namespace: ops},
         spec: {interval: 1h, url: 'oci://registry.example.com/charts/flux-instance'}}
        ---
        {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: flux, namespace: ops},
         spec: {interval: 1h, chartRef: {kind: OCIRepository, name: chart}, valuesFrom: [{kind: ConfigMap, name: flux}]}}
        """);

    assertThat(repo.render("--offline").ok()).contains("key: x\n");
  }

  @Test
  void takesTheLockdownFromPatchedComponents() {
    repo.write("cluster/components.yaml", Programs.run(folder, "flux", "install", "--export").ok())
        .write(
            "cluster/tenant.yaml",
            kustomization(
                "tenant", "sourceRef: {kind: GitRepository, name: repo, namespace: other}"),
            kustomization("remote", ""))
        .write("remote/kustomization.yaml", "resources: ['https://example.invalid/a.yaml']")
        .write(
            "cluster/kustomization.yaml",
            """
            resources: [components.yaml, tenant.yaml]
            patches:
              - target: {kind: Deployment, name: kustomize-controller}
                patch: |
                  - {op: add, path: /spec/template/spec/containers/0/args/-, value: --no-cross-namespace-refs=true}
                  - {op: add, path: /spec/template/spec/containers/0/args/-, value: --no-remote-bases=true}
            """);

    assertThat(repo.render("--offline", "--checkout=GitRepository/ops/repo").err())
        .contains(
            "note: Deployment/flux-system/kustomize-controller",
            "spec.sourceRef names another namespace",
            "remote resources are turned off");
    assertThat(
            repo.render(
                    "--offline",
                    "--checkout=GitRepository/ops/repo",
                    "--no-cross-namespace-refs=false")
                .err())
        .doesNotContain("names another namespace");
  }

  @Test
  void weirsOwnDeploymentWinsAndTunesTheGuard() {
    String weir =
        """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: weir-controller, namespace: ops}
        spec:
          selector: {matchLabels: {app.kubernetes.io/name: weir}}
          template: {spec: {containers: [{name: manager, args: [run, --prune-guard=false, %s]}]}}
        """
            .formatted(LENIENT);
    repo.write("cluster/flux.yaml", instance("distribution: {version: 2.9.x}"), weir)
        .write("apps/claim.yaml", object("PersistentVolumeClaim", "data", ""))
        .commit()
        .write("apps/claim.yaml", "");

    assertThat(repo.diff().out()).contains("pruned PersistentVolumeClaim/ops/data");
    assertThat(repo.diff("--prune-guard=true").out())
        .contains("held PersistentVolumeClaim/ops/data");
  }

  @Test
  void hooksAreNotPostRenderedUnderFlux28() {
    repo.write(
            "cluster/flux.yaml",
            instance("distribution: {version: 2.8.8}"),
            release("web", "commonMetadata: {labels: {stamped: here}}"))
        .chart(
            "web",
            "",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-install} } }");

    assertThat(repo.render().ok()).containsOnlyOnce("stamped: here");
    assertThat(repo.render("--post-render-hooks=true").ok().split("stamped: here", -1)).hasSize(3);
  }

  private static String instance(String spec) {
    return "---\n{apiVersion: fluxcd.controlplane.io/v1, kind: FluxInstance, metadata: {name: flux, namespace: ops}, spec: {%s}}\n"
        .formatted(spec);
  }
}
