package dev.weir.e2e.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import java.nio.file.Path;
import java.util.List;

/**
 * A HelmRelease for each app, all of one chart: installed, and then upgraded by a change of values.
 */
final class Releases {
  private Releases() {}

  static void run(Arena arena) {
    arena.startDeploymentController();
    try (Site charts = new Site(Site.serving(repository()))) {
      arena
          .kube()
          .apply(
              Fleet.NAMESPACE,
              """
              apiVersion: source.toolkit.fluxcd.io/v1
              kind: HelmRepository
              metadata: {name: charts}
              spec: {interval: 1h, url: "%s"}
              """
                  .formatted(charts.url()))
          .awaitReady();
      release(arena, "install", 1, "0.9.0");
      release(arena, "upgrade", 2, "1.0.0");
    }
  }

  private static void release(Arena arena, String action, int revision, String tag) {
    List<String> names = arena.fleet().names();
    List<ObjectNode> releases = names.stream().map(app -> helmRelease(app, tag)).toList();
    Measurement cost =
        arena.measure(() -> {
          Bulk.apply(arena.kube(), releases);
          Bulk.await(
              arena.kube(),
              "HelmRelease",
              names,
              state ->
                  LiveObject.has(state, "Ready", "True")
                      && state.at("/status/history/0/version").asInt() == revision
                      && state.at("/status/history/0/status").asText().equals("deployed"));
        });
    arena.record(names.size() + " HelmReleases, " + action, cost);
    arena.fleet().verify(arena.kube(), _ -> tag);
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

  private static Path repository() {
    Path folder = Host.folder("charts");
    Charts.pack(Charts.folder("app", "1.0.0", Fleet.templates()), folder);
    Charts.helm("repo", "index", folder.toString()).ok();
    return folder;
  }
}
