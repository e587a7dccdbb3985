package dev.weir.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.PodCluster;
import dev.weir.e2e.kustomization.Apps;
import java.time.Instant;
import java.util.stream.Stream;

/** Staging and production with real pods, under the policies that the manual shows. */
final class PromotedPods {
  private static final String STAGING = "staging";
  private static final String PRODUCTION = "production";
  private static final String NAMESPACE = "promotion";
  private static final String IMAGE = "/spec/template/spec/containers/0/image";

  private final Kube kube;
  private final GitRepo repo;

  PromotedPods(PodCluster cluster) {
    this.kube = cluster.kube();
    this.repo = cluster.git().newRepo(NAMESPACE);
  }

  void aBadImageStopsInStagingAndItsFixIsPromoted() {
    Stream.of(NAMESPACE, STAGING, PRODUCTION).forEach(kube::createNamespace);
    String good = repo.commit("web.yaml", Workloads.deployment("web"));
    LiveObject source =
        kube.apply(
            NAMESPACE,
            "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: repo}, spec: {interval: 1h, url: '%s', ref: {branch: main}}}"
                .formatted(repo.url()));
    policy(STAGING, "onFailure: Rollback");
    policy(PRODUCTION, "after: [{name: staging, soak: 5s}]");
    LiveObject staging = kustomization(STAGING);
    LiveObject production = kustomization(PRODUCTION);
    Apps.awaitApplied(production, good);
    production.awaitCondition("Gated", "True");
    LiveObject live = kube.object("Deployment", PRODUCTION, "web");

    repo.commit(
        "web.yaml",
        Workloads.deployment("web")
            .replace(PodCluster.BUSYBOX, "localhost/missing:2\n          imagePullPolicy: Never"));
    source.requestReconcile();

    assertThat(staging.awaitFailure("RolledBack")).contains(good, "localhost/missing:2");
    assertThat(kube.object("Deployment", STAGING, "web").text(IMAGE)).isEqualTo(PodCluster.BUSYBOX);
    assertThat(LiveObject.condition(production.reconcile(), "ChangeHeld").path("reason").asText())
        .isEqualTo("AwaitingPromotion");
    assertThat(live.text("/metadata/generation")).isEqualTo("1");

    String fix =
        repo.commit(
            "web.yaml", Workloads.deployment("web").replace("[httpd, -f,", "[httpd, -v, -f,"));
    source.requestReconcile();

    JsonNode promoted = Apps.awaitApplied(production, fix);
    assertThat(live.text("/metadata/generation")).isEqualTo("2");
    assertThat(live.get().toString()).contains("\"-v\"");
    assertThat(readySince(promoted))
        .isAfterOrEqualTo(readySince(Apps.awaitApplied(staging, fix)).plusSeconds(5));
  }

  private static Instant readySince(JsonNode owner) {
    return Instant.parse(LiveObject.condition(owner, "Ready").path("lastTransitionTime").asText());
  }

  private void policy(String name, String gate) {
    kube.apply(
            NAMESPACE,
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: %1$s}, spec: {owners: [{name: %1$s}], %2$s}}"
                .formatted(name, gate))
        .awaitExists();
  }

  private LiveObject kustomization(String name) {
    return kube.apply(
        NAMESPACE,
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: %1$s}
        spec:
          interval: 1h
          timeout: 40s
          wait: true
          prune: true
          targetNamespace: %1$s
          sourceRef: {kind: GitRepository, name: repo}
        """
            .formatted(name));
  }
}
