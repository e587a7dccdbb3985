package dev.weir.e2e.sharing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.util.Map;

/** An owner named {@code app}, of either kind, whose manifests a test commits. */
final class App {
  enum Kind {
    KUSTOMIZATION,
    RELEASE,
    CLIENT_SIDE_RELEASE
  }

  private final Sandbox sandbox;
  private final Kind kind;
  private final String interval;
  private final boolean waits;
  private int version;
  private String revision = "";

  App(Sandbox sandbox, Kind kind, String interval, boolean waits) {
    this.sandbox = sandbox;
    this.kind = kind;
    this.interval = interval;
    this.waits = waits;
  }

  /** One that has an interval of an hour and checks no health. A release detects drift. */
  static App deployed(Sandbox sandbox, Kind kind, String... manifests) {
    App app = new App(sandbox, kind, "1h", false);
    app.deploy(manifests);
    return app;
  }

  LiveObject owner() {
    return sandbox.object(kind == Kind.KUSTOMIZATION ? "Kustomization" : "HelmRelease", "app");
  }

  void deploy(String... manifests) {
    commit(manifests);
    awaitReady();
  }

  /** Replaces all manifests. */
  void commit(String... manifests) {
    revision =
        sandbox.push(
            Map.of(
                "app/templates/all.yaml",
                String.join("\n---\n", manifests),
                "app/Chart.yaml",
                "{apiVersion: v2, name: app, version: 1.0.%d}".formatted(++version)));
    if (version > 1) {
      return;
    }
    if (kind == Kind.KUSTOMIZATION) {
      sandbox.kustomization(
          "app",
          "{path: app/templates, interval: %s, timeout: 5m, wait: %s}".formatted(interval, waits));
    } else {
      sandbox.apply(
          """
          apiVersion: helm.toolkit.fluxcd.io/v2
          kind: HelmRelease
          metadata: {name: app}
          spec:
            interval: %1$s
            chart: {spec: {chart: ./app, sourceRef: {kind: GitRepository, name: repo}}}
            driftDetection: {mode: enabled}
            install: {disableWait: %2$s, serverSideApply: %3$s}
            upgrade: {disableWait: %2$s}
          """
              .formatted(interval, !waits, kind == Kind.RELEASE));
    }
  }

  JsonNode awaitReady() {
    return owner().await("be ready at " + revision, this::isReady);
  }

  /** Whether a state of the owner is Ready at the last commit. */
  boolean isReady(JsonNode state) {
    return LiveObject.has(state, "Ready", "True")
        && (kind == Kind.KUSTOMIZATION
            ? state.at("/status/lastAppliedRevision").asText().equals(revision)
            : state.at("/status/history/0/chartVersion").asText().equals("1.0." + version)
                && state.at("/status/history/0/status").asText().equals("deployed"));
  }

  /** Waits for a condition whose message has the text. */
  void awaitMessage(String condition, String text) {
    owner().await("say " + text, state -> Apps.message(state, condition).contains(text));
  }

  void awaitNo(String condition) {
    owner()
        .await(
            "lose " + condition, state -> LiveObject.condition(state, condition).isMissingNode());
  }

  /** How often events of a reason were sent. */
  int countEvents(String reason) {
    return owner().events().stream()
        .filter(event -> event.path("reason").asText().equals(reason))
        .mapToInt(event -> event.path("count").asInt(1))
        .sum();
  }
}
