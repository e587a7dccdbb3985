package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Kube;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the Kustomizations and Deployments that a sync of the fleet would leave, with their
 * statuses, in a fraction of a sync's time. The first app does not build, and thirty depend on it.
 */
final class SyncedFleet {
  private static final int WAITING = 30;
  private static final String REVISION = "main@sha1:" + "1f".repeat(20);
  private static final String SYNCED = "2026-01-01T00:00:00Z";

  private final Kube kube;
  private int size;

  SyncedFleet(Kube kube) {
    this.kube = kube;
    kube.apply(
            Fleet.NAMESPACE,
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: GitRepository
            metadata: {name: apps}
            spec: {interval: 1h, url: "https://git.example.com/apps"}
            """)
        .patchStatus(
            conditions("True", "Succeeded", "stored artifact")
                + """
                artifact: {revision: "%s", digest: "sha256:%s", path: a, url: "http://example.com/a", lastUpdateTime: "%s"}
                """
                    .formatted(REVISION, "0".repeat(64), SYNCED));
  }

  /** Adds the apps that it lacks. */
  void growTo(Fleet fleet) {
    List<String> names = fleet.names();
    List<ObjectNode> owners = fleet.kustomizations("1h", false);
    Bulk.forEach(
        IntStream.range(size, fleet.size()).boxed().toList(),
        index -> add(index, names, owners.get(index)));
    size = fleet.size();
  }

  private void add(int index, List<String> names, ObjectNode owner) {
    String app = names.get(index);
    if (index == 0) {
      kube.apply(Fleet.NAMESPACE, owner);
      fail(app);
    } else if (index <= Math.min(WAITING, names.size() - 2)) {
      owner.withArray("/spec/dependsOn").addObject().put("name", names.getFirst());
      kube.apply(Fleet.NAMESPACE, owner)
          .patchStatus(conditions("False", "DependencyNotReady", "a dependency is not ready"));
    } else {
      addDeployment(app);
      kube.apply(Fleet.NAMESPACE, owner);
      mend(app);
    }
  }

  private void addDeployment(String app) {
    ObjectNode deployment = Fleet.object("Deployment", app, Fleet.TAG);
    deployment
        .withObject("/metadata/labels")
        .put("kustomize.toolkit.fluxcd.io/name", app)
        .put("kustomize.toolkit.fluxcd.io/namespace", Fleet.NAMESPACE);
    kube.apply(Fleet.NAMESPACE, deployment)
        .patchStatus(
            """
            observedGeneration: 1
            conditions:
              - {type: Available, status: "True", reason: MinimumReplicasAvailable}
              - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
            """);
  }

  void fail(String app) {
    kube.object("Kustomization", Fleet.NAMESPACE, app)
        .patchStatus(conditions("False", "BuildFailed", app + "/Service.yaml not found"));
  }

  void mend(String app) {
    kube.object("Kustomization", Fleet.NAMESPACE, app)
        .patchStatus(
            conditions("True", "ReconciliationSucceeded", "Applied revision: " + REVISION)
                + """
                lastAppliedRevision: "%1$s"
                lastAttemptedRevision: "%1$s"
                history:
                  - {digest: "sha256:%3$s", firstReconciled: "%4$s", lastReconciled: "%4$s", lastReconciledDuration: 50ms,
                     lastReconciledStatus: ReconciliationSucceeded, totalReconciliations: 1, metadata: {revision: "%1$s"}}
                inventory:
                  entries:
                    - {id: %2$s__ServiceAccount, v: v1}
                    - {id: %2$s__Service, v: v1}
                    - {id: %2$s_apps_Deployment, v: v1}
                    - {id: %2$s_networking.k8s.io_Ingress, v: v1}
                """
                    .formatted(REVISION, Fleet.NAMESPACE + "_" + app, "0".repeat(64), SYNCED));
  }

  private static String conditions(String ready, String reason, String message) {
    return """
    observedGeneration: 1
    conditions:
      - {type: Ready, status: "%s", reason: %s, message: "%s", observedGeneration: 1, lastTransitionTime: "%s"}
    """
        .formatted(ready, reason, message, SYNCED);
  }
}
