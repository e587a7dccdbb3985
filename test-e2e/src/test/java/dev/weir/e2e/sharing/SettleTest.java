package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static dev.weir.e2e.kustomization.Apps.rollOut;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Health must last before it counts. {@code RealPods} has the same with a kubelet. */
class SettleTest {
  private static final Duration SETTLE_TIME = Duration.ofSeconds(5);

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject web = sandbox.object("Deployment", "web");

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "RELEASE"})
  void aDeploymentThatStaysAvailableIsBelievedAfterTheSettleTime(App.Kind kind) {
    App app = new App(sandbox, kind, "1h", true);
    app.commit(deployment("web", ""));
    web.awaitExists();
    Instant available = Instant.now();

    rollOut(web);

    app.awaitReady();
    assertThat(Duration.between(available, Instant.now())).isGreaterThanOrEqualTo(SETTLE_TIME);
  }

  @Test
  void briefHealthPassesNothingAndWhatStartsNoPodsWaitsForNothing() {
    sandbox.startOwnWeir("--health-settle-time=1h");
    sandbox.push(
        Map.of(
            "staging/web.yaml", deployment("web", ""),
            "production/a.yaml", configMap("a", "1"),
            "idle/idle.yaml", deployment("idle", "replicas: 0"),
            "old/old.yaml", deployment("old", "")));
    LiveObject staging = sandbox.kustomization("staging", "{path: staging, wait: true}");
    LiveObject production =
        sandbox.kustomization("production", "{path: production, dependsOn: [{name: staging}]}");

    rollOut(web);
    Wait.until(
        "Weir to look for the pods",
        () -> sandbox.requests().stream().anyMatch(request -> request.resource().equals("pods")));

    LiveObject idle = sandbox.kustomization("idle", "{path: idle, wait: true}");
    sandbox.object("Deployment", "idle").awaitExists();
    sandbox
        .object("Deployment", "idle")
        .patchStatus(
            "{observedGeneration: 1, conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}");
    idle.awaitReady();

    LiveObject old = sandbox.kustomization("old", "{path: old, wait: true}");
    runPodSince("old", "2020-01-01T00:00:00Z");
    rollOut(sandbox.object("Deployment", "old"));
    old.awaitReady();

    production.awaitFailure("DependencyNotReady");
    assertThat(staging.text("/status/lastAppliedRevision")).isEmpty();
    assertThat(sandbox.object("ConfigMap", "a").exists()).isFalse();
  }

  @Test
  void aSettleTimeOfZeroBelievesAtOnce() {
    sandbox.startOwnWeir("--health-settle-time=0s");
    App app = new App(sandbox, App.Kind.KUSTOMIZATION, "1h", true);
    app.commit(deployment("web", ""));

    rollOut(web);

    app.awaitReady();
    assertThat(sandbox.requests()).noneMatch(request -> request.resource().equals("pods"));
  }

  @Test
  void aWorkloadThatRecoversAfterTheTimeoutSettlesAndPasses() {
    sandbox.push(Map.of("web.yaml", deployment("web", "")));
    LiveObject app = sandbox.kustomization("app", "wait: true");
    web.awaitExists();
    web.patchStatus(
        "{observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");
    app.awaitFailure("HealthCheckFailed");

    rollOut(web);

    app.awaitReady();
  }

  @Test
  void aParentIsNotReadyAtACommitThatItsChildHasYetToApply() {
    sandbox.push(
        Map.of(
            "root/child.yaml",
            Apps.child(sandbox, "child", "./child")
                .replace("prune: true", "prune: true, wait: true"),
            "child/a.yaml",
            configMap("a", "1")));
    LiveObject root = sandbox.kustomization("root", "{path: root, wait: true}");
    String first = root.awaitReady().at("/status/lastAppliedRevision").asText();

    String second = sandbox.push(Map.of("child/web.yaml", deployment("web", "")));

    root.awaitCondition("Healthy", "Unknown");
    assertThat(root.text("/status/lastAppliedRevision")).isEqualTo(first);
    rollOut(web);
    Apps.awaitApplied(root, second);
  }

  @Test
  void aRestartByHandDoesNotTakeReadyAway() {
    App app = new App(sandbox, App.Kind.KUSTOMIZATION, "1h", true);
    app.commit(deployment("web", ""));
    rollOut(web);
    app.awaitReady();
    app.owner().awaitEvent("Reconciliation finished");
    int runs = Apps.runs(sandbox, "app");

    sandbox.kubectl("rollout", "restart", "deployment/web").ok();

    Wait.until("the end of a run", () -> Apps.runs(sandbox, "app") > runs);
    assertThat(app.isReady(app.owner().get())).isTrue();
  }

  @Test
  void aCheckThatANewRevisionCutsShortIsReportedAsCanceled() {
    String first = sandbox.push(Map.of("web.yaml", deployment("web", "")));
    LiveObject app = sandbox.kustomization("app", "wait: true");
    app.awaitCondition("Healthy", "Unknown");

    sandbox.push(Map.of("web.yaml", deployment("web", "").replace("web:1", "web:2")));

    JsonNode event = app.awaitEvent("Health checks canceled");
    assertThat(event.path("reason").asText()).isEqualTo("HealthCheckCanceled");
    assertThat(event.path("type").asText()).isEqualTo("Normal");
    assertThat(event.at("/metadata/annotations/kustomize.toolkit.fluxcd.io~1revision").asText())
        .isEqualTo(first);
  }

  private void runPodSince(String deployment, String time) {
    sandbox
        .apply(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: %1$s-1-a
              labels: {app: %1$s, pod-template-hash: '1'}
              ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %1$s-1, uid: a}]
            spec: {containers: [{name: main, image: main}]}
            """
                .formatted(deployment))
        .patchStatus(
            """
            phase: Running
            conditions: [{type: Ready, status: 'True'}]
            containerStatuses: [{name: main, image: main, imageID: a, ready: true, restartCount: 0, state: {running: {startedAt: '%s'}}}]
            """
                .formatted(time));
  }
}
