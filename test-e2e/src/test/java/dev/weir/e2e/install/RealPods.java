package dev.weir.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.PodCluster;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What only a kubelet shows: restarts, and containers that are ready for a second. */
final class RealPods {
  private static final String NAMESPACE = "pods";

  /** Of each kind of owner. Ask for more with -Dweir.tries=N. */
  private static final int TRIES = Integer.getInteger("weir.tries", 3);

  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "%1$s"}
      spec:
        selector: {matchLabels: {app: "%1$s"}}
        template:
          metadata: {labels: {app: "%1$s"}}
          spec:
            terminationGracePeriodSeconds: 0
            containers: [{name: c, image: "%2$s", command: [sh, -c, "%3$s"], envFrom: [{secretRef: {name: key}}]}]
      """;

  private final PodCluster cluster;
  private final Kube kube;

  RealPods(PodCluster cluster) {
    this.cluster = cluster;
    this.kube = cluster.kube();
    String crashing = "sleep 1; exit 1";
    GitRepo repo = cluster.git().newRepo(NAMESPACE);
    repo.commit(
        Map.of(
            "steady/web.yaml", DEPLOYMENT.formatted("web", PodCluster.BUSYBOX, "sleep 3600"),
            "crashing/web.yaml", DEPLOYMENT.formatted("${name}", PodCluster.BUSYBOX, crashing),
            "chart/Chart.yaml", "{apiVersion: v2, name: crashing, version: 1.0.0}",
            "chart/templates/web.yaml",
                DEPLOYMENT.formatted("{{ .Release.Name }}", PodCluster.BUSYBOX, crashing)));
    kube.createNamespace(NAMESPACE);
    setKey("old");
    kube.apply(
        NAMESPACE,
        "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: repo}, spec: {interval: 1h, url: '%s', ref: {branch: main}}}"
            .formatted(repo.url()));
  }

  void aRolloutRestartReplacesThePodsOnce() {
    LiveObject owner = kustomization("web", "steady");
    owner.awaitReady();

    setKey("new");
    cluster.kubectl("rollout", "restart", "deployment/web", "-n", NAMESPACE).ok();
    cluster.kubectl("rollout", "status", "deployment/web", "-n", NAMESPACE).ok();
    owner.reconcile();

    assertThat(
            kube.object("Deployment", NAMESPACE, "web")
                .text("/metadata/annotations/deployment.kubernetes.io~1revision"))
        .isEqualTo("2");
    Wait.until("the old pod to go", () -> podsOf("web").size() == 1);
    assertThat(
            cluster
                .kubectl("exec", "-n", NAMESPACE, "deploy/web", "--", "sh", "-c", "echo $KEY")
                .ok())
        .isEqualTo("new\n");
  }

  /** A few at a time, so that the kubelet keeps up and reports each brief moment of readiness. */
  void aCrashLoopingDeploymentIsNeverReady() {
    for (List<Integer> batch :
        IntStream.range(0, TRIES).boxed().gather(Gatherers.windowFixed(4)).toList()) {
      List<LiveObject> owners =
          batch.stream()
              .flatMap(
                  i -> Stream.of(kustomization("plain-" + i, "crashing"), release("charted-" + i)))
              .toList();
      for (LiveObject owner : owners) {
        JsonNode ended =
            owner.await(
                "end its health check",
                state ->
                    LiveObject.has(state, "Ready", "True")
                        || Apps.message(state, "Ready").contains("timeout waiting for"));
        assertThat(LiveObject.has(ended, "Ready", "False")).as("%s fails", owner).isTrue();
        assertThat(
                podsOf(owner.name())
                    .getFirst()
                    .at("/status/containerStatuses/0/restartCount")
                    .asInt())
            .isPositive();
      }
      for (LiveObject owner : owners) {
        assertThat(owner.text("/status/lastAppliedRevision")).isEmpty();
        assertThat(owner.text("/status/history/0/status")).isNotEqualTo("deployed");
        owner.delete();
      }
      owners.forEach(LiveObject::awaitGone);
    }
  }

  private LiveObject kustomization(String name, String path) {
    return kube.apply(
        NAMESPACE,
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: %1$s}
        spec:
          interval: 1h
          timeout: %4$s
          wait: true
          prune: true
          path: %2$s
          targetNamespace: %3$s
          sourceRef: {kind: GitRepository, name: repo}
          postBuild: {substitute: {name: %1$s}}
        """
            .formatted(name, path, NAMESPACE, path.equals("steady") ? "5m" : "40s"));
  }

  private LiveObject release(String name) {
    return kube.apply(
        NAMESPACE,
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec:
          interval: 1h
          timeout: 40s
          chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
        """
            .formatted(name));
  }

  private void setKey(String value) {
    kube.apply(
        NAMESPACE,
        "{apiVersion: v1, kind: Secret, metadata: {name: key}, stringData: {KEY: %s}}"
            .formatted(value));
  }

  private List<JsonNode> podsOf(String app) {
    return kube.list("Pod", NAMESPACE).stream()
        .filter(pod -> pod.at("/metadata/labels/app").asText().equals(app))
        .toList();
  }
}
