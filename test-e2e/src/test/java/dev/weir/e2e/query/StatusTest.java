package dev.weir.e2e.query;

import static dev.weir.e2e.query.Operator.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StatusTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Operator operator = new Operator(sandbox);

  @Test
  void putsEachCauseInOneRowWithTheMostUrgentFirst() {
    sandbox.push(
        Map.of(
            "broken/kustomization.yaml", "resources: [absent.yaml]",
            "web/web.yaml", Operator.WEB,
            "paused/a.yaml", configMap("paused", "1"),
            "patched/a.yaml", configMap("patched", "1"),
            "data/a.yaml", configMap("data", "1"),
            "fine/a.yaml", configMap("fine", "1")));
    sandbox.kustomization("broken", "path: ./broken").awaitFailure("BuildFailed");
    for (int i = 0; i < 3; i++) {
      sandbox
          .kustomization(
              "app" + i,
              "{path: ./fine, dependsOn: [{name: %s}]}".formatted(i == 0 ? "broken" : "app0"))
          .awaitFailure("DependencyNotReady");
    }
    List.of("web", "paused", "patched", "data", "fine")
        .forEach(name -> sandbox.kustomization(name, "path: ./" + name).awaitReady());
    sandbox
        .object("ConfigMap", "patched")
        .patch(
            "{metadata: {annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}}, data: {value: '2'}}");
    sandbox.object("Kustomization", "patched").awaitCondition("Overridden", "True");
    sandbox.push(Map.of("data/kustomization.yaml", "resources: []"), "data/a.yaml");
    sandbox.object("Kustomization", "data").awaitCondition("PruneHeld", "True");
    List.of("web", "paused", "patched", "fine").forEach(this::awaitLatest);
    sandbox.object("Kustomization", "paused").patch("spec: {suspend: true}");
    operator.reportWeb(0, "ProgressDeadlineExceeded");

    Command status = operator.weir("status", "-o", "json");
    Command text = operator.weir("status");

    JsonNode rows = Operator.json(status).path("rows");
    assertThat(status.exit()).isEqualTo(1);
    assertThat(rows)
        .map(row -> row.path("state").asText() + " " + row.path("object").asText())
        .containsExactly(
            "failing " + operator.id("Kustomization", "broken"),
            "held " + operator.id("Kustomization", "data"),
            "degraded " + operator.id("Kustomization", "web"),
            "overridden " + operator.id("Kustomization", "patched"),
            "suspended " + operator.id("Kustomization", "paused"));
    assertThat(rows.at("/0/waiting")).hasSize(3);
    assertThat(text.out())
        .contains("3 objects wait for it", "absent.yaml", "progress deadline exceeded")
        .contains(
            "10 objects: 1 failing, 1 held, 1 degraded, 1 overridden, 1 suspended, 3 waiting, 2 ready.");
  }

  private void awaitLatest(String name) {
    sandbox
        .object("Kustomization", name)
        .awaitText("/status/lastAppliedRevision", sandbox.repo().revision());
  }

  @Test
  void aWatchPrintsEachChange() {
    sandbox.push(Map.of("app/a.yaml", configMap("a", "1")));
    LiveObject app = sandbox.kustomization("app", "path: ./app");
    app.awaitReady();
    Map<String, String> environment = Map.of("KUBECONFIG", sandbox.plane().kubeconfig().toString());

    try (Daemon watch = new Daemon(operator.line("status", "--watch"), environment)) {
      watch.awaitReady(() -> watch.log().contains("2 objects: 2 ready."));
      app.patch("spec: {path: ./absent}");
      watch.awaitReady(() -> watch.log().contains("2 objects: 1 failing, 1 ready."));
      app.patch("spec: {path: ./app, prune: false}");
      app.delete();
      watch.awaitReady(() -> watch.log().contains("1 object: 1 ready."));

      assertThat(watch.log()).contains("failing     " + operator.id("Kustomization", "app"));
    }
  }

  @Test
  void aTenantSeesTheirNamespaceAndIsToldWhatIsLeftOut() {
    sandbox.push(Map.of("app/a.yaml", configMap("a", "1")));
    sandbox.kustomization("app", "path: ./app").awaitReady();
    sandbox.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: tenant}
        rules: [{apiGroups: [kustomize.toolkit.fluxcd.io], resources: ["*"], verbs: [get, list]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: ServiceAccount, name: tenant}]
        """);
    Path tenant =
        sandbox.plane().kubeconfigFor(sandbox.kubectl("create", "token", "tenant").ok().strip());

    Command status = operator.weir("status", "--kubeconfig", tenant.toString());

    // A source that the tenant may not read is not taken for a missing one.
    assertThat(status.ok()).isEqualTo("1 object: 1 ready.\n");
    assertThat(status.err())
        .contains("only in " + sandbox.namespace() + ": kustomizations")
        .containsPattern("left out: .*gitrepositories");
  }

  @Test
  void aPodThatFailsAProbeWhileItStartsIsNoAlarm() {
    sandbox.push(Map.of("web/web.yaml", Operator.WEB));
    sandbox.kustomization("web", "path: ./web").awaitReady();
    operator.reportWeb(0, "ReplicaSetUpdated");
    LiveObject pod = operator.startUnreadyPod();

    assertThat(operator.weir("status").ok()).startsWith("progressing").contains("readiness probe");
    assertThat(operator.weir("why", "deploy/web").ok()).contains("is progressing");

    operator.reportRunning(pod, Instant.now().minusSeconds(7200));
    Command status = operator.weir("status");

    assertThat(status.exit()).isEqualTo(1);
    assertThat(status.out()).startsWith("degraded").contains("readiness probe");
  }

  @Test
  void aControllerThatIsDownHasTheFirstRow() {
    sandbox.kustomization("app", "path: ./app").awaitFailure("ArtifactFailed");
    sandbox.apply(
        Operator.WEB.replace(
            "{name: web}", "{name: web, labels: {app.kubernetes.io/part-of: flux}}"));
    operator.reportWeb(0, "ProgressDeadlineExceeded");

    assertThat(operator.weir("status").out())
        .startsWith("failing     " + operator.id("Deployment", "web"))
        .contains("the controller is down", "progress deadline exceeded");
  }

  @Test
  void aKindThatHasNoRowsIsRefused() {
    Command status = operator.weir("status", "--kind", "deploy");

    assertThat(status.exit()).isEqualTo(2);
    assertThat(status.err()).contains("weir why deploy/NAME");
  }
}
