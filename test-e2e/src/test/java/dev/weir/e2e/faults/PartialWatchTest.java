package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Forwarder;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The watches that are opened on demand, or widened, at the moments when they know too little. */
class PartialWatchTest {
  private static final String REMOTE = "kubeConfig: {secretRef: {name: remote}}";
  private static final String CHECKPOINT = "/status/history/0/metadata/weir.dev~1checkpoint";

  @AutoClose private final Sandbox box = new Sandbox();

  @Test
  void aMoveToAnotherShardSurvivesAGapInTheWatchOfAllShards() {
    try (Gateway gateway = new Gateway(box.plane())) {
      LiveObject app = deployThrough(gateway);
      Apps.awaitApplied(app, box.push(Map.of(), "old/spare.yaml"));

      assertMoveSurvives(gateway, 503);
    }
  }

  @Test
  void aServerThatDeniesTheKindIsNotTakenToHaveNoOtherOwners() {
    try (Gateway gateway = new Gateway(box.plane())) {
      deployThrough(gateway);

      assertMoveSurvives(gateway, 404);
    }
  }

  @Test
  void aWaitForHealthPollsOnceItsWatchHasOutgrownTheCredentials() throws IOException {
    String second = box.namespace() + "-second";
    box.kube().createNamespace(second);
    box.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}");
    for (String namespace : List.of(box.namespace(), second)) {
      box.kube()
          .apply(
              namespace,
              """
              apiVersion: rbac.authorization.k8s.io/v1
              kind: RoleBinding
              metadata: {name: tenant}
              roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
              subjects: [{kind: ServiceAccount, name: tenant, namespace: %s}]
              """
                  .formatted(box.namespace()));
    }
    String token = box.kubectl("create", "token", "tenant").ok().strip();
    storeKubeconfig(Files.readString(box.plane().kubeconfigFor(token), UTF_8));
    WeirProcess weir = box.startOwnWeir("--health-settle-time=0s");
    box.push(Map.of("web.yaml", deployment("web", "")));
    LiveObject first =
        box.kustomization("first", "{wait: true, timeout: 1h, %s}".formatted(REMOTE));
    LiveObject web = box.object("Deployment", "web");
    web.awaitExists();
    // Its wait may have begun before the watch, and polls until it has seen that work.
    web.patchStatus("replicas: 0");
    box.kustomization("other", "{path: ./, targetNamespace: %s, %s}".formatted(second, REMOTE));
    Wait.until(
        "the wider watch to fail",
        () -> weir.log().contains("cannot watch deployments"),
        weir::log);

    Apps.rollOut(web);

    first.awaitReady();
  }

  @Test
  void everyOwnerOfARemoteClusterResumesItsCheckpoint() {
    WeirProcess weir = box.startOwnWeir();
    box.push(Map.of("a/a.yaml", configMap("a", "git"), "b/b.yaml", configMap("b", "git")));
    try (Forwarder address = new Forwarder(box.plane())) {
      storeKubeconfig(address.kubeconfigOf(weir.user()));
      LiveObject a = box.kustomization("a", "{path: ./a, %s}".formatted(REMOTE));
      LiveObject b = box.kustomization("b", "{path: ./b, %s}".formatted(REMOTE));
      for (LiveObject app : List.of(a, b)) {
        app.awaitReady();
        Wait.until("a checkpoint", () -> !app.reconcile().at(CHECKPOINT).isMissingNode());
      }
      weir.kill();
      // It joins the shard again once the other's watch has been listed.
      b.patch("metadata: {labels: {%s: none}}".formatted(Sandbox.SHARD_LABEL));
      int mark = box.requests().size();
      weir.restart();
      awaitRuns(weir, 1);
      b.patch("metadata: {labels: {%s: %s}}".formatted(Sandbox.SHARD_LABEL, box.namespace()));
      awaitRuns(weir, 2);

      assertThat(box.requestsSince(mark))
          .filteredOn(ApiRequest::isDryRun)
          .noneMatch(request -> request.name().equals("b"));
      LiveObject object = box.object("ConfigMap", "b");
      object.patch("data: {key: edited}");
      object.awaitText("/data/key", "git");
    }
  }

  private static void awaitRuns(WeirProcess weir, int owners) {
    Wait.until(
        "the first runs",
        () ->
            weir.metrics()
                    .lines()
                    .filter(line ->
                        line.matches(
                            "gotk_reconcile_duration_seconds_count.*\"Kustomization\".* [1-9].*"))
                    .count()
                == owners);
  }

  private LiveObject deployThrough(Gateway gateway) {
    box.startOwnWeir(gateway.environment());
    box.push(
        Map.of(
            "old/data.yaml", configMap("data", "git"),
            "old/spare.yaml", configMap("spare", "git"),
            "new/a.yaml", configMap("a", "git")));
    LiveObject app = box.kustomization("app", "path: ./old");
    app.awaitReady();
    return app;
  }

  /** Gives an object to an owner that has yet to run, while only the shard's own watch works. */
  private void assertMoveSurvives(Gateway gateway, int code) {
    AtomicInteger refused = new AtomicInteger();
    gateway.refuse(request -> {
      boolean isOfAll = request.isFor("/kustomizations?") && !request.isFor("sharding");
      refused.addAndGet(isOfAll ? 1 : 0);
      return isOfAll ? code : 0;
    });
    gateway.dropWatches();
    box.kube()
        .apply(
            box.namespace(),
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: heir, labels: {%s: none}}
            spec: {interval: 1h, prune: true, path: ./old, targetNamespace: %s, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(Sandbox.SHARD_LABEL, box.namespace()));

    LiveObject app = box.kustomization("app", "path: ./new");

    box.object("ConfigMap", "a").awaitExists();
    int before = refused.get();
    Wait.until("the shard to ask again", () -> refused.get() > before + 1);
    gateway.refuse(_ -> 0);
    app.awaitReady();
    assertThat(box.object("ConfigMap", "data").exists()).isTrue();
  }

  private void storeKubeconfig(String text) {
    var secret =
        Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: remote}}").getFirst();
    secret.putObject("stringData").put("value", text);
    box.apply(secret);
  }
}
