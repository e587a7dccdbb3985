package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import java.nio.file.Path;
import java.util.List;

/**
 * A HelmRelease for each app, all of one chart: installed, and then a fifth of them upgraded by a
 * change of values. Flux would take minutes to upgrade all.
 */
final class Releases {
  private Releases() {}

  static void run(Arena arena) {
    arena.startDeploymentController();
    try (Site charts = new Site(Site.serving(repository()))) {
      declareRepository(arena.kube(), charts);
      release(arena, arena.fleet(), "install", 1, "0.9.0");
      release(arena, arena.fleet().part(5), "upgrade", 2, "1.0.0");
    }
  }

  static void declareRepository(Kube kube, Site charts) {
    kube.apply(
            Fleet.NAMESPACE,
            """
            apiVersion: source.toolkit.fluxcd.io/v1
            kind: HelmRepository
            metadata: {name: charts}
            spec: {interval: 1h, url: "%s"}
            """
                .formatted(charts.url()))
        .awaitReady();
  }

  /** Applies the HelmReleases, and waits until each has deployed the revision. */
  static void deploy(Kube kube, List<ObjectNode> releases, int revision) {
    Bulk.apply(kube, releases);
    Bulk.await(
        kube,
        "HelmRelease",
        releases.stream().map(release -> release.at("/metadata/name").asText()).toList(),
        state -> {
          if (LiveObject.has(state, "Stalled", "True")
              || state.at("/status/failures").asInt() > 2) {
            throw new AssertionError(
                state.at("/metadata/name") + " has failed: " + state.at("/status/conditions"));
          }
          return LiveObject.has(state, "Ready", "True")
              && state.at("/status/history/0/version").asInt() == revision
              && state.at("/status/history/0/status").asText().equals("deployed");
        });
  }

  private static void release(Arena arena, Fleet fleet, String action, int revision, String tag) {
    List<String> names = fleet.names();
    List<ObjectNode> releases = names.stream().map(app -> helmRelease(app, tag)).toList();
    Measurement cost = arena.measure(() -> deploy(arena.kube(), releases, revision));
    arena.record(names.size() + " HelmReleases, " + action, cost);
    fleet.verify(arena.kube(), _ -> tag);
  }

  private static ObjectNode helmRelease(String app, String tag) {
    return Json.documents(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: %s}
            spec:
              interval: 1h
              chart: {spec: {chart: app, version: 1.0.0, sourceRef: {kind: HelmRepository, name: charts}}}
              values: {tag: %s}
            """
                .formatted(app, tag))
        .getFirst();
  }

  static Path repository() {
    Path folder = Host.folder("charts");
    Charts.pack(Charts.folder("app", "1.0.0", Fleet.templates()), folder);
    Charts.helm("repo", "index", folder.toString()).ok();
    return folder;
  }
}
