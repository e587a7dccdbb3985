package dev.weir.e2e.bench;

import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.GitServer;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One trial's new cluster, its Git server, the contender, and what has been measured so far. */
final class Arena implements AutoCloseable {
  /** No pod runs, so nothing would answer the webhooks that real charts register. */
  private final ControlPlane plane =
      new ControlPlane(
          "--allow-privileged",
          "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook");

  private final GitServer git = new GitServer();
  private final GitRepo repo = git.newRepo("apps");
  private final Map<String, Measurement> steps = new LinkedHashMap<>();
  private final Contender.Running contender;
  private final Fleet fleet;

  Arena(Contender contender, Fleet fleet) {
    this.fleet = fleet;
    kube().createNamespace(Fleet.NAMESPACE);
    this.contender = contender.start(plane);
  }

  /** The fleet of the size that the user chose. */
  Fleet fleet() {
    return fleet;
  }

  Kube kube() {
    return plane.kube();
  }

  ControlPlane plane() {
    return plane;
  }

  GitRepo repo() {
    return repo;
  }

  Contender.Running contender() {
    return contender;
  }

  WeirProcess weir() {
    return contender.weir().orElseThrow();
  }

  /** Without it no Deployment becomes healthy. */
  void startDeploymentController() {
    plane.startControllers("deployment", "replicaset");
    kube().createNamespace("canary");
    kube()
        .apply("canary", Fleet.object("Deployment", "canary", Fleet.TAG))
        .awaitCondition("Available", "True");
  }

  LiveObject declareSource(String interval) {
    return kube()
        .apply(
            Fleet.NAMESPACE,
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: GitRepository
            metadata: {name: apps}
            spec: {interval: %s, url: "%s", ref: {branch: main}}
            """
                .formatted(interval, repo.url()));
  }

  /** Waits until each of these Kustomizations is Ready at the repository's latest commit. */
  void awaitApplied(List<String> names) {
    Bulk.await(
        kube(),
        "Kustomization",
        names,
        state ->
            LiveObject.has(state, "Ready", "True")
                && state.at("/status/lastAppliedRevision").asText().equals(repo.revision())
                && state.at("/status/inventory/entries").size() == 4);
  }

  Measurement measure(Runnable work) {
    return Measurement.of(contender.user(), contender.processes(), plane.processes(), work);
  }

  void record(String step, Measurement cost) {
    steps.put(step, cost);
  }

  Map<String, Measurement> steps() {
    return steps;
  }

  @Override
  public void close() {
    plane.close();
    git.close();
  }
}
