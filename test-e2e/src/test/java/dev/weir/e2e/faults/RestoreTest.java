package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** etcd goes back to a backup, and the next commit is lost from the cluster. */
class RestoreTest {
  @AutoClose private final ControlPlane plane = new ControlPlane();

  @Test
  void startsAfreshWhenItsOwnClusterIsRestoredButNotWhenItIsRestarted() {
    try (Sandbox sandbox = new Sandbox(plane)) {
      WeirProcess weir = sandbox.startOwnWeir();
      sandbox.push(Map.of("a.yaml", configMap("a", "1"), "old.yaml", configMap("old", "1")));
      LiveObject app = sandbox.kustomization("app", "");
      app.awaitReady();
      Runnable restore = plane.backUp();
      plane.restartApiServer();
      awaitApplied(app, sandbox.push(Map.of("a.yaml", configMap("a", "2")), "old.yaml"));
      assertThat(weir.process().isAlive()).isTrue();

      restore.run();

      Wait.until("Weir to exit", () -> !weir.process().isAlive());
      assertThat(weir.log()).contains("gone back to an earlier state");
      assertThat(sandbox.object("ConfigMap", "old").exists()).isTrue();
      int mark = sandbox.requests().size();
      weir.restart();
      sandbox.object("ConfigMap", "a").awaitText("/data/key", "2");
      sandbox.object("ConfigMap", "old").awaitGone();
      assertThat(sandbox.requestsSince(mark))
          .as("applies of the commit that the restored status names")
          .noneMatch(request -> request.name().equals("old") && request.verb().equals("patch"));
    }
  }

  @Test
  void deletesNothingForADeletionThatTheRestoreHasUndone() {
    try (Sandbox sandbox = new Sandbox(plane);
        Gateway gateway = new Gateway(plane)) {
      WeirProcess weir = sandbox.startOwnWeir(gateway.environment(), "--max-retry-delay=1s");
      sandbox.push(Map.of("a.yaml", configMap("a", "1")));
      LiveObject app = sandbox.kustomization("app", "");
      app.awaitReady();
      String uid = Apps.uid(sandbox.object("ConfigMap", "a"));
      Runnable restore = plane.backUp();
      gateway.refuse(request -> request.method().equals("DELETE") ? 500 : 0);
      app.delete();
      app.awaitCondition("Ready", "False");
      gateway.refuse(_ -> 500);

      restore.run();
      // No informer lists again, so the run has to notice by itself.
      gateway.refuse(
          request -> request.isFor("limit=") && !request.isFor("/namespaces/") ? 500 : 0);

      Wait.until("Weir to exit", () -> !weir.process().isAlive());
      assertThat(sandbox.object("ConfigMap", "a").text("/metadata/uid")).isEqualTo(uid);
    }
  }

  @Test
  void deploysAgainWhenARemoteClusterIsRestoredAndHasOvertakenItsPast() throws IOException {
    try (Sandbox sandbox = new Sandbox();
        Gateway gateway = new Gateway(plane)) {
      WeirProcess weir = sandbox.startOwnWeir();
      String namespace = sandbox.namespace();
      plane.kube().createNamespace(namespace);
      ObjectNode secret =
          (ObjectNode) Json.yaml("{apiVersion: v1, kind: Secret, metadata: {name: remote}}");
      secret
          .putObject("stringData")
          .put("value", Files.readString(Path.of(gateway.environment().get("KUBECONFIG"))));
      sandbox.apply(secret);
      sandbox.push(
          Map.of(
              "app/a.yaml",
              configMap("a", "1"),
              "chart/Chart.yaml",
              "{apiVersion: v2, name: app, version: 1.0.0}",
              "chart/templates/a.yaml",
              configMap("released", "1")));
      LiveObject app =
          sandbox.kustomization("app", "{path: ./app, kubeConfig: {secretRef: {name: remote}}}");
      app.awaitReady();
      Runnable restore = plane.backUp();
      awaitApplied(app, sandbox.push(Map.of("app/a.yaml", configMap("a", "2"))));
      sandbox
          .apply(
              """
              apiVersion: helm.toolkit.fluxcd.io/v2
              kind: HelmRelease
              metadata: {name: app}
              spec:
                interval: 1h
                kubeConfig: {secretRef: {name: remote}}
                chart:
                  metadata: {labels: {%s: %s}}
                  spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}
              """
                  .formatted(Sandbox.SHARD_LABEL, namespace))
          .awaitReady();
      LiveObject changed = plane.kube().object("ConfigMap", namespace, "a");
      LiveObject released = plane.kube().object("ConfigMap", namespace, "released");
      gateway.refuse(_ -> 500);

      restore.run();
      IntStream.range(0, 100)
          .forEach(number -> plane.kube().apply(namespace, configMap("later" + number, "1")));
      assertThat(changed.text("/data/key")).isEqualTo("1");
      assertThat(released.exists()).isFalse();
      gateway.refuse(_ -> 0);

      changed.awaitText("/data/key", "2");
      released.awaitExists();
      changed.patch("data: {key: drift}");
      changed.awaitText("/data/key", "2");
      assertThat(weir.process().isAlive()).isTrue();
    }
  }
}
