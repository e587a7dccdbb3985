package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.APPS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlRuleTest {
  /** The verdicts are between intervals, and at one. */
  @ParameterizedTest(name = "{0}: {1} in Git, {2} by {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kustomize.toolkit.fluxcd.io/prune |                      | disabled             | kubectl              | left       | left
          kustomize.toolkit.fluxcd.io/prune |                      | disabled             | kustomize-controller | applied    | applied
          kustomize.toolkit.fluxcd.io/prune | disabled             | disabled             | kubectl              | applied    | applied
          kustomize.toolkit.fluxcd.io/prune | enabled              | Disabled             | k9s                  | overridden | overridden
          kustomize.toolkit.fluxcd.io/prune | disabled             | enabled              | kubectl              | deferred   | applied
          kustomize.toolkit.fluxcd.io/name  | apps                 | other                | kubectl              | applied    | applied
          kustomize.toolkit.fluxcd.io/force |                      | enabled              | kubectl              | applied    | applied
          sharding.fluxcd.io/key            |                      | one                  | kubectl              | left       | left
          meta.helm.sh/release-name         |                      | shop                 | kubectl              | left       | left
          helm.sh/chart                     |                      | shop-1               | kubectl              | applied    | applied
          weir.dev/drift                    | heal                 | report               | kubectl              | overridden | overridden
          stack.weir.dev/prune              |                      | disabled             | kubectl              | left       | left
          notweir.dev/drift                 |                      | report               | kubectl              | applied    | applied
          kubectl.kubernetes.io/restartedAt |                      | now                  | kubectl              | left       | left
          kubectl.kubernetes.io/restartedAt | 2026-01-01T00:00:00Z | 2026-01-02T00:00:00Z | kubectl              | left       | left
          kubectl.kubernetes.io/restartedAt | 2026-01-02T00:00:00Z | 2026-01-01T00:00:00Z | kubectl              | deferred   | applied
          """)
  void judgesAnAnnotation(
      String key, String git, String live, String manager, String between, String atInterval) {
    JsonNode manifest =
        map(git == null ? "" : "metadata: {annotations: {%s: '%s'}}".formatted(key, git));
    JsonNode object =
        map(
            "metadata: {annotations: {%1$s: '%2$s'}, managedFields: [{manager: %3$s, fieldsV1: {'f:metadata': {'f:annotations': {'f:%1$s': {}}}}}]}"
                .formatted(key, live, manager));

    assertThat(wordOf(ControlRule.check(APPS, manifest, object, true))).isEqualTo(between);
    assertThat(wordOf(ControlRule.check(APPS, manifest, object, false))).isEqualTo(atInterval);
  }

  @ParameterizedTest(name = "{0} in Git, {1} by {2}")
  @CsvSource({
    ", true, flux, overridden, overridden",
    "false, true, flux, overridden, overridden",
    "false, true, kustomize-controller, applied, applied",
    ", false, kubectl, left, left",
    "true, false, kubectl, deferred, applied",
    "true, , flux, deferred, applied"
  })
  void judgesASuspension(
      String git, String live, String manager, String between, String atInterval) {
    JsonNode manifest = map(git == null ? "" : "spec: {suspend: %s}".formatted(git));
    JsonNode object =
        map(
            live == null
                ? ""
                : "spec: {suspend: %s}, metadata: {managedFields: [{manager: %s, fieldsV1: {'f:spec': {'f:suspend': {}}}}]}"
                    .formatted(live, manager));

    assertThat(wordOf(ControlRule.check(APPS, manifest, object, true))).isEqualTo(between);
    assertThat(wordOf(ControlRule.check(APPS, manifest, object, false))).isEqualTo(atInterval);
  }

  private static JsonNode map(String fields) {
    return new FakeCluster().add("ConfigMap/ns/a", fields);
  }

  private static String wordOf(ControlRule.Verdict verdict) {
    if (verdict.left().isEmpty()) {
      return "applied";
    }
    return verdict.isDeferred()
        ? "deferred"
        : verdict.overrides().isEmpty() ? "left" : "overridden";
  }
}
