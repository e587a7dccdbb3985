package dev.weir.e2e.query;

import static dev.weir.e2e.query.Operator.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The causes inside pods are tested with real pods, in {@code InstallTest}. */
class WhyTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Operator operator = new Operator(sandbox);

  @Test
  void followsADependencyToAWorkloadAndNamesItsFileAndCommit() {
    sandbox.repo().describeAs("Add the \u001b[31mshop");
    sandbox.push(Map.of("web/web.yaml", Operator.WEB, "app/a.yaml", configMap("a", "1")));
    sandbox.kustomization("web", "{path: ./web, wait: true}");
    sandbox.object("Deployment", "web").awaitExists();
    operator.reportWeb(0, "ProgressDeadlineExceeded");
    sandbox.object("Kustomization", "web").awaitFailure("HealthCheckFailed");
    sandbox
        .kustomization("app", "{path: ./app, dependsOn: [{name: web}]}")
        .awaitFailure("DependencyNotReady");

    Command why = operator.weir("why", "ks/app");

    assertThat(why.exit()).isEqualTo(1);
    assertThat(why.out())
        .startsWith(operator.id("Deployment", "web") + " is failing")
        .containsSubsequence(
            "progress deadline exceeded",
            operator.id("Kustomization", "app") + " (waiting)",
            "depends on " + operator.id("Kustomization", "web"),
            "applies " + operator.id("Deployment", "web"),
            "web/web.yaml:2 of " + operator.id("GitRepository", "repo"),
            sandbox.repo().sha().substring(0, 8),
            "\"Add the \\u001b[31mshop\" by Test",
            "What to do:");
  }

  @Test
  void aHealthyObjectIsNotReadyWhileItsSourceFails() {
    sandbox.push(Map.of("app/a.yaml", configMap("a", "1")));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    assertThat(operator.weir("why", "configmap", "a").ok())
        .startsWith(operator.id("ConfigMap", "a") + " is ready.")
        .contains("app/a.yaml:1");

    sandbox.object("GitRepository", "repo").patch("spec: {ref: {branch: absent}}");
    sandbox.object("GitRepository", "repo").awaitFailure("GitOperationFailed");
    Command why = operator.weir("why", "cm/a", "-o", "json");

    JsonNode report = Operator.json(why);
    assertThat(why.exit()).isEqualTo(1);
    assertThat(report.at("/cause/object").asText()).isEqualTo(operator.id("GitRepository", "repo"));
    assertThat(report.at("/cause/message").asText()).contains("absent");
    assertThat(report.path("chain").findValuesAsText("relation"))
        .containsExactly("", "is applied by", "is made from");
  }

  @Test
  void namesTheTemplateOfAReleasesObjectAndTheFileOfTheRelease() {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}",
            "chart/templates/web.yaml", Operator.WEB,
            "chart/templates/service.yaml",
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: wbe}, ports: [{port: 80}]}}",
            "app/release.yaml",
                """
                apiVersion: helm.toolkit.fluxcd.io/v2
                kind: HelmRelease
                metadata: {name: shop}
                spec:
                  interval: 1h
                  install: {disableWait: true}
                  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
                """));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    sandbox.object("HelmRelease", "shop").awaitReady();

    Command why = operator.weir("why", "svc/web");

    assertThat(why.out())
        .containsSubsequence(
            "no pod has the labels app=wbe",
            "shop/templates/service.yaml of " + operator.id("HelmRelease", "shop"),
            "app/release.yaml:1");

    operator.reportWeb(0, "ProgressDeadlineExceeded");
    Command fromAbove = operator.weir("why", "ks/app");

    assertThat(fromAbove.exit()).isEqualTo(1);
    assertThat(fromAbove.out())
        .containsSubsequence(
            operator.id("Kustomization", "app") + " (ready)",
            "applies " + operator.id("HelmRelease", "shop") + " (degraded)",
            "applies " + operator.id("Deployment", "web") + " (failing)");
  }

  @Test
  void anObjectThatWasNeverAppliedLeadsToTheOwnerThatFailsOnIt() {
    sandbox.push(
        Map.of("web/web.yaml", Operator.WEB.replace("spec:\n", "spec:\n  replicas: -1\n")));
    sandbox.kustomization("web", "path: ./web").awaitFailure("ReconciliationFailed");

    Command why = operator.weir("why", "deploy/web");
    Command typo = operator.weir("why", "kustomization/wbe");

    assertThat(why.out())
        .startsWith(operator.id("Kustomization", "web") + " is failing")
        .contains("spec.replicas");
    assertThat(typo.exit()).isEqualTo(2);
    assertThat(typo.err()).contains("Kustomization/wbe not found", "did you mean \"web\"?");
  }

  @Test
  void aCloneThatLacksTheFilesOfItsCommitIsPassedOver() {
    sandbox.push(Map.of(".sourceignore", "notes", "app/a.yaml", configMap("a", "1")));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    String clone = Host.folder("partial-clone").toString();
    Command.run(
            "git",
            "clone",
            "--filter=blob:none",
            "--no-checkout",
            "--upload-pack=git -c uploadpack.allowFilter=true upload-pack",
            "file://" + sandbox.repo().folder(),
            clone)
        .ok();
    List<String> line = new ArrayList<>(List.of("env", "-C", clone));
    line.addAll(operator.line("why", "cm/a"));

    assertThat(sandbox.plane().run(line).ok()).contains("app/a.yaml:1");
  }
}
