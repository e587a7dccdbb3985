package dev.weir.e2e.sharing;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;

/** HelmReleases of a chart in the sandbox's Git repository. */
final class GitCharts {
  static final String CHART_YAML = "{apiVersion: v2, name: app, version: 1.0.0}";

  private GitCharts() {}

  /** Releases the folder {@code chart}; both texts are further fields, each after a comma. */
  static LiveObject release(Sandbox sandbox, String chartSpec, String spec) {
    return sandbox.apply(
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: shop}
        spec: {interval: 1h, chart: {spec: {chart: ./chart, reconcileStrategy: Revision, sourceRef: {kind: GitRepository, name: repo}%s}}%s}
        """
            .formatted(chartSpec, spec));
  }

  static void awaitFailure(LiveObject object, String cause) {
    object.await(
        "a failure with " + cause,
        state ->
            LiveObject.has(state, "Ready", "False")
                && LiveObject.condition(state, "Ready").path("message").asText().contains(cause));
  }

  static String configMap(String name, String value) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: '%s'}}"
        .formatted(name, value);
  }
}
