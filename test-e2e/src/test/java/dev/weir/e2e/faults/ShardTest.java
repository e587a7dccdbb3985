package dev.weir.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Forwarder;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A shard, or a remote cluster's watch, asks for less than everything and still misses nothing. */
class ShardTest {
  @AutoClose private final Sandbox box = new Sandbox();

  @Test
  void aShardWatchesOnlyItsOwnAndStillSeesAllTheirDrift() {
    box.push(
        Map.of("a/a.yaml", configMap("a"), "b/b.yaml", configMap("b"), "c/c.yaml", configMap("c")));
    LiveObject moved = box.kustomization("b", "path: ./b");
    LiveObject theirs = box.kustomization("c", "path: ./c");
    moved.awaitReady();
    theirs.awaitReady();
    WeirProcess shard = box.startOwnWeir();
    box.kustomization("a", "path: ./a").awaitReady();
    assertHealsDrift("a");

    moved.patch("metadata: {labels: {%s: %s}}".formatted(Sandbox.SHARD_LABEL, box.namespace()));
    moved.reconcile();

    assertHealsDrift("b");
    assertHealsDrift("a");
    assertThat(listsAndWatches(shard, "kustomizations"))
        .isNotEmpty()
        .allMatch(uri -> uri.contains(Sandbox.SHARD_LABEL + "=" + box.namespace()));
    assertThat(listsAndWatches(shard, "configmaps"))
        .allMatch(uri -> uri.contains("/name in (a)") || uri.contains("/name in (a,b)"))
        .anyMatch(uri -> uri.contains("/name in (a,b)"));
    assertThat(listsAndWatches(shard, "gitrepositories"))
        .anyMatch(uri -> uri.contains("metadata.name=repo"));

    box.object("ConfigMap", "b").patch("metadata: {labels: null}");
    box.object("ConfigMap", "a").patch("metadata: {labels: {kustomize.toolkit.fluxcd.io/name: x}}");
    Wait.until(
        "both changes to be seen",
        () ->
            shard.log().contains("/b has lost its owner's labels")
                && shard.log().contains("/a has been labelled for"),
        shard::log);
  }

  @Test
  void aSourceAndADependencyOfAnotherShardWakeTheirUser() {
    box.push(Map.of("app/a.yaml", configMap("a")));
    LiveObject base = box.kustomization("base", "path: ./base");
    box.startOwnWeir("--requeue-dependency=1h");
    LiveObject app = box.kustomization("app", "{path: ./app, dependsOn: [{name: base}]}");
    assertThat(app.awaitFailure("DependencyNotReady")).contains("is not ready");

    String revision = box.push(Map.of("base/b.yaml", configMap("b")));

    base.awaitText("/status/lastAppliedRevision", revision);
    app.awaitText("/status/lastAppliedRevision", revision);
  }

  @Test
  void aShardThatCannotListTheOtherShardsOwnersPrunesNothing() {
    try (Gateway gateway = new Gateway(box.plane())) {
      box.startOwnWeir(gateway.environment());
      box.push(Map.of("a.yaml", configMap("a"), "spare.yaml", configMap("spare")));
      box.kustomization("app", "").awaitReady();
      AtomicInteger refused = new AtomicInteger();
      gateway.refuse(request -> {
        boolean isList = request.uri().contains("/helmreleases?");
        refused.addAndGet(isList ? 1 : 0);
        return isList ? 403 : 0;
      });

      box.push(Map.of(), "spare.yaml");

      Wait.until("the shard to ask again and again", () -> refused.get() > 3);
      assertThat(box.object("ConfigMap", "spare").exists()).isTrue();
      gateway.refuse(_ -> 0);
      box.object("ConfigMap", "spare").awaitGone();
    }
  }

  @Test
  void aSelectorThatAProxyRefusesGivesWayToAShortOne() {
    try (Gateway gateway = new Gateway(box.plane())) {
      gateway.refuse(
          request -> URLDecoder.decode(request.uri(), UTF_8).contains("/name in (") ? 414 : 0);
      box.startOwnWeir(gateway.environment());
      box.push(Map.of("a.yaml", configMap("a")));
      box.kustomization("app", "").awaitReady();

      assertHealsDrift("a");
    }
  }

  @Test
  void aReleaseSeesAWorkloadGetReadyWhoseLabelsNameAnotherOwner() {
    WeirProcess shard = box.startOwnWeir();
    box.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: chart, version: 1.0.0}",
            "chart/templates/claim.yaml",
            """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            """));
    LiveObject release =
        box.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: app}
            spec:
              interval: 1h
              timeout: 1h
              chart:
                metadata: {labels: {%s: %s}}
                spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(Sandbox.SHARD_LABEL, box.namespace()));
    LiveObject claim = box.object("PersistentVolumeClaim", "data");
    claim.awaitExists();

    claim.patch("metadata: {labels: {helm.toolkit.fluxcd.io/name: other}}");

    Wait.until(
        "a watch of all owners' claims",
        () ->
            listsAndWatches(shard, "persistentvolumeclaims").stream()
                .anyMatch(uri -> !uri.contains(" in (")));
    claim.patchStatus("phase: Bound");
    release.awaitReady();
  }

  @Test
  void aRemoteWatchGrowsToASecondNamespaceAndTakesWhatIsThereForNoRestore() {
    WeirProcess weir = box.startOwnWeir();
    String second = box.namespace() + "-second";
    box.kube().createNamespace(second);
    box.push(Map.of("a.yaml", configMap("a")));
    // Its object is older than the remote watch, and is not written again.
    box.kustomization("late", "targetNamespace: " + second).awaitReady();
    try (Forwarder address = new Forwarder(box.plane())) {
      var secret =
          Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: remote}}").getFirst();
      secret.putObject("stringData").put("value", address.kubeconfigOf(weir.user()));
      box.apply(secret);
      String remote = "kubeConfig: {secretRef: {name: remote}}";
      box.kustomization("early", remote).awaitReady();
      assertHealsDrift("a");
      box.kustomization("late", "{targetNamespace: %s, %s}".formatted(second, remote)).reconcile();

      address.dropConnections();

      assertHealsDrift("a");
      LiveObject late = box.kube().object("ConfigMap", second, "a");
      late.patch("data: {key: edited}");
      late.awaitText("/data/key", "git");
      assertThat(listsAndWatches(weir, "configmaps"))
          .anyMatch(uri ->
              uri.contains("/namespaces/" + box.namespace() + "/") && uri.contains("in (early)"));
      assertThat(weir.log()).doesNotContain("gone back");
    }
  }

  private void assertHealsDrift(String name) {
    LiveObject object = box.object("ConfigMap", name);
    object.patch("data: {key: edited}");
    object.awaitText("/data/key", "git");
    object.delete();
    object.awaitExists();
  }

  private static List<String> listsAndWatches(WeirProcess weir, String resource) {
    return weir.requests().stream()
        .filter(request -> request.resource().equals(resource))
        .filter(request -> request.isWatch() || request.verb().equals("list"))
        .map(ApiRequest::uri)
        .map(uri -> URLDecoder.decode(uri, UTF_8))
        .toList();
  }

  private static String configMap(String name) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {key: git}}"
        .formatted(name);
  }
}
