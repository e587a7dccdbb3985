package dev.weir.e2e.demo;

import static dev.weir.e2e.harness.Host.io;

import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Leaves the demo's cluster with something to look at on each screen of the console. */
final class Incident {
  private static final Path FILES = Host.ROOT.resolve("test-e2e/src/test/resources/demo");
  private static final String PRODUCTION = "environments/production/kustomization.yaml";
  private static final String PAYMENTS = "shop/payments/deployment.yaml";

  private final ControlPlane plane;
  private final GitRepo repo;

  Incident(ControlPlane plane, GitRepo repo) {
    this.plane = plane;
    this.repo = repo;
  }

  void stage() {
    addShop();
    gateProduction();
    changeProduction();
    breakPayments();
  }

  private void addShop() {
    repo.describeAs("Add the shop and its search");
    repo.commitFolder(FILES);
    Demo.fetch(plane);
    for (String name : List.of("database", "payments", "checkout", "reports")) {
      kustomization("shop", name).awaitReady();
    }
    plane.kube().object("HelmRelease", "shop", "search").awaitReady();
    plane
        .run(
            List.of(
                Host.ROOT.resolve("bin/weir").toString(),
                "pause",
                "kustomization/reports",
                "--namespace=shop",
                "--for=8h",
                "--reason=the warehouse is being migrated"))
        .ok();
  }

  private void gateProduction() {
    repo.describeAs("Show a banner for the winter sale");
    String revision =
        repo.commit(
            Map.of(
                "environments/production/banner.yaml",
                """
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: banner
                data:
                  text: Winter sale
                """,
                PRODUCTION,
                Demo.read(PRODUCTION).replace("resources:\n", "resources:\n  - banner.yaml\n")));
    Demo.fetch(plane);
    LiveObject production = kustomization("flux-system", "production");
    production.awaitText("/status/lastAppliedRevision", revision);
    plane.kube().awaitApprovalsChecked();
    plane
        .kube()
        .apply(
            "flux-system",
            """
            apiVersion: weir.dev/v1alpha1
            kind: DeployPolicy
            metadata: {name: reviewed}
            spec:
              owners: [{kind: Kustomization, name: production}]
              approval: true
            """);
    production.awaitCondition("Gated", "True");
  }

  private void changeProduction() {
    String replicas = "environments/production/replicas.yaml";
    repo.describeAs("Promote nginx 1.29.0 to production, and end the sale");
    repo.commit(
        Map.of(
            PRODUCTION,
            Demo.read(PRODUCTION).replace("newTag: 1.28.0", "newTag: 1.29.0"),
            replicas,
            Demo.read(replicas).replace("replicas: 3", "replicas: 5")),
        "environments/production/banner.yaml");
  }

  private void breakPayments() {
    repo.describeAs("Release payments 4.2.0");
    // With the short deadline the rollout fails long before the Kustomization's timeout.
    repo.commit(
        PAYMENTS,
        io(() -> Files.readString(FILES.resolve(PAYMENTS))).replace("4.1.0", Kubelet.MISSING_TAG)
            + "  progressDeadlineSeconds: 2\n");
    Demo.fetch(plane);
    plane.kube().object("Hold", "flux-system", "change-kustomization-production").awaitExists();
    LiveObject payments = kustomization("shop", "payments");
    payments.awaitFailure("HealthCheckFailed");
    payments.await(
        "name the cause", live -> live.path("status").toString().contains("cannot pull"));
    kustomization("shop", "checkout").awaitFailure("DependencyNotReady");
  }

  private LiveObject kustomization(String namespace, String name) {
    return plane.kube().object("Kustomization", namespace, name);
  }
}
