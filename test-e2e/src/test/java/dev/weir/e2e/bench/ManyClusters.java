package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Forwarder;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * One app on many clusters, each reached by a {@code kubeConfig}. A cluster is a port that leads to
 * the one API server, and a namespace there.
 */
final class ManyClusters {
  private static final int CLUSTERS = 100;
  private static final String NEW_TAG = "2.0.0";
  private static final Fleet APP = new Fleet(1);

  private final Arena arena;
  private final List<String> names =
      IntStream.range(0, CLUSTERS).mapToObj("cluster-%03d"::formatted).toList();
  private final String app = APP.names().getFirst();

  private ManyClusters(Arena arena) {
    this.arena = arena;
  }

  /** A Kustomization for each cluster: the first sync, and then a commit. */
  static void run(Arena arena) {
    ManyClusters clusters = new ManyClusters(arena);
    clusters.during(clusters::sync);
  }

  /** A HelmRelease for each cluster. */
  static void runReleases(Arena arena) {
    ManyClusters clusters = new ManyClusters(arena);
    clusters.during(clusters::install);
  }

  private void during(Runnable work) {
    List<Forwarder> addresses = new ArrayList<>();
    try {
      List<ObjectNode> setUp = new ArrayList<>();
      for (String name : names) {
        Forwarder address = new Forwarder(arena.plane());
        addresses.add(address);
        ObjectNode secret =
            manifest("{apiVersion: v1, kind: Secret, metadata: {name: NAME}}", name);
        secret.putObject("stringData").put("value", address.kubeconfigOf(arena.contender().user()));
        setUp.add(secret);
        setUp.add(manifest("{apiVersion: v1, kind: Namespace, metadata: {name: NAME}}", name));
      }
      Bulk.apply(arena.kube(), setUp);
      work.run();
    } finally {
      addresses.forEach(Forwarder::close);
    }
  }

  private void sync() {
    List<ObjectNode> kustomizations =
        forEachCluster(
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: NAME}
            spec:
              interval: 1h
              prune: true
              path: ./APP
              sourceRef: {kind: GitRepository, name: apps}
              targetNamespace: NAME
              kubeConfig: {secretRef: {name: NAME}}
            """);
    arena.repo().commit(APP.files());
    step(
        "One app on " + CLUSTERS + " clusters",
        Fleet.TAG,
        () -> {
          arena.declareSource("1h");
          Bulk.apply(arena.kube(), kustomizations);
          arena.awaitApplied(names);
        });
    arena.repo().commit(Fleet.withImage(app, NEW_TAG));
    step(
        "A commit to that app",
        NEW_TAG,
        () -> {
          arena.kube().object("GitRepository", Fleet.NAMESPACE, "apps").requestReconcile();
          arena.awaitApplied(names);
        });
  }

  private void install() {
    List<ObjectNode> releases =
        forEachCluster(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: NAME}
            spec:
              interval: 1h
              chart: {spec: {chart: app, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}
              values: {tag: 1.0.0}
              releaseName: APP
              targetNamespace: NAME
              storageNamespace: NAME
              install: {disableWait: true}
              kubeConfig: {secretRef: {name: NAME}}
            """);
    try (Site charts = new Site(Site.serving(Releases.repository()))) {
      Releases.declareRepository(arena.kube(), charts);
      step(
          "One chart on " + CLUSTERS + " clusters",
          Fleet.TAG,
          () -> {
            Bulk.apply(arena.kube(), releases);
            Bulk.await(
                arena.kube(),
                "HelmRelease",
                names,
                state -> LiveObject.has(state, "Ready", "True"));
          });
    }
  }

  private void step(String title, String tag, Runnable work) {
    AtomicLong threads = new AtomicLong();
    try (ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor()) {
      var _ =
          sampler.scheduleAtFixedRate(
              () -> threads.accumulateAndGet(threads(), Math::max), 0, 50, TimeUnit.MILLISECONDS);
      arena.record(title, arena.measure(work));
    }
    System.err.println("  peak threads: " + threads);
    names.forEach(namespace -> APP.verify(arena.kube(), namespace, _ -> tag));
  }

  private long threads() {
    return arena.contender().processes().stream()
        .mapToLong(process -> Measurement.status(process, "Threads"))
        .sum();
  }

  private List<ObjectNode> forEachCluster(String yaml) {
    return names.stream().map(name -> manifest(yaml.replace("APP", app), name)).toList();
  }

  private static ObjectNode manifest(String yaml, String name) {
    return Json.documents(yaml.replace("NAME", name)).getFirst();
  }
}
