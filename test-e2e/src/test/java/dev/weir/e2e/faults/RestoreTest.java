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
import java.util.Map;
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
      weir.restart();
      sandbox.object("ConfigMap", "a").awaitText("/data/key", "2");
      sandbox.object("ConfigMap", "old").awaitGone();
    }
  }

  @Test
  void appliesAgainWhenARemoteClusterIsRestored() throws IOException {
    try (Sandbox sandbox = new Sandbox()) {
      WeirProcess weir = sandbox.startOwnWeir();
      String namespace = sandbox.namespace();
      plane.kube().createNamespace(namespace);
      ObjectNode secret =
          (ObjectNode) Json.yaml("{apiVersion: v1, kind: Secret, metadata: {name: remote}}");
      secret.putObject("stringData").put("value", Files.readString(plane.kubeconfig()));
      sandbox.apply(secret);
      sandbox.push(Map.of("a.yaml", configMap("a", "1")));
      LiveObject app = sandbox.kustomization("app", "kubeConfig: {secretRef: {name: remote}}");
      app.awaitReady();
      Runnable restore = plane.backUp();
      plane.kube().apply(namespace, configMap("lost", "1"));
      awaitApplied(
          app,
          sandbox.push(Map.of("a.yaml", configMap("a", "2"), "b.yaml", Apps.configMaps("b", 20))));

      restore.run();

      LiveObject changed = plane.kube().object("ConfigMap", namespace, "a");
      assertThat(plane.kube().object("ConfigMap", namespace, "lost").exists()).isFalse();
      changed.awaitText("/data/key", "2");
      plane.kube().object("ConfigMap", namespace, "b20").awaitExists();
      changed.patch("data: {key: drift}");
      changed.awaitText("/data/key", "2");
      assertThat(weir.process().isAlive()).isTrue();
    }
  }
}
