package dev.weir.e2e.query;

import static dev.weir.e2e.query.Operator.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.FluxControllers;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Sandbox;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The three commands on a cluster that only Flux's own controllers run. */
class FluxClusterTest {
  private static final String OWNERS =
      """
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: shop}
      spec: {interval: 1h, prune: true, wait: true, path: ./shop, targetNamespace: NS, sourceRef: {kind: GitRepository, name: repo}}
      ---
      apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: app}
      spec: {interval: 1h, prune: true, path: ./app, targetNamespace: NS, dependsOn: [{name: shop}], sourceRef: {kind: GitRepository, name: repo}}
      ---
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: GitRepository
      metadata: {name: repo}
      spec: {interval: 1h, url: "URL", ref: {branch: main}}
      """;

  @Test
  void leadsFromADependantToTheWorkloadOfARelease() {
    FluxControllers.assumeAvailable();
    try (ControlPlane plane = new ControlPlane()) {
      new FluxControllers(plane, _ -> List.of());
      Sandbox sandbox = new Sandbox(plane);
      Operator operator = new Operator(sandbox);
      GitRepo repo = sandbox.repo();
      repo.describeAs("Open the shop");
      repo.commit(
          Map.of(
              "chart/Chart.yaml",
              "{apiVersion: v2, name: shop, version: 1.0.0}",
              "chart/templates/web.yaml",
              Operator.WEB,
              "app/a.yaml",
              configMap("a", "1"),
              "shop/release.yaml",
              """
              apiVersion: helm.toolkit.fluxcd.io/v2
              kind: HelmRelease
              metadata: {name: shop}
              spec:
                interval: 1h
                chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
              """));
      for (String owner : List.of(OWNERS.split("---\n", -1)).reversed()) {
        sandbox
            .kube()
            .apply(
                sandbox.namespace(),
                owner.replace("NS", sandbox.namespace()).replace("URL", repo.url()));
        sandbox.object("GitRepository", "repo").awaitReady();
      }
      sandbox.object("Deployment", "web").awaitExists();
      operator.reportWeb(0, "ProgressDeadlineExceeded");
      sandbox.object("HelmRelease", "shop").awaitFailure("InstallFailed");
      sandbox.object("Kustomization", "shop").awaitFailure("HealthCheckFailed");
      sandbox.object("Kustomization", "app").awaitFailure("DependencyNotReady");

      Command status = operator.weir("status");
      Command why = operator.weir("why", "ks/app");
      Command history = operator.weir("history");

      assertThat(status.out())
          .startsWith("failing     " + operator.id("HelmRelease", "shop"))
          .contains("2 objects wait for it", "progress deadline exceeded");
      assertThat(why.out())
          .containsSubsequence(
              "progress deadline exceeded",
              "depends on " + operator.id("Kustomization", "shop"),
              "waits for " + operator.id("HelmRelease", "shop"),
              "shop/templates/web.yaml",
              "shop/release.yaml:1");
      assertThat(history.out())
          .containsPattern(repo.sha().substring(0, 8) + "\\*? +HealthCheckFailed +- +Open the shop")
          .containsPattern("shop@1.0.0 +Failed");
    }
  }
}
