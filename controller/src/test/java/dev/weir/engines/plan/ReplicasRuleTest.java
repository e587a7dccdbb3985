package dev.weir.engines.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicasRuleTest {
  private static final String WEB = "Deployment/ns/web";

  @ParameterizedTest(name = "{0} in Git, {1} by {2}")
  @CsvSource({
    "2, 2, kustomize-controller, false, false",
    "3, 2, kustomize-controller, true, false",
    "2, 2, scale, true, false",
    "2, 5, scale, true, false",
    ", 5, scale, false, false",
    ", 6, kustomize-controller, true, true",
    ", 6, kubectl, true, false",
    ", 1, , false, false"
  })
  void asksForAnAutoscalerOnlyIfItMatters(
      Integer git, int live, String manager, boolean asks, boolean drops) {
    ReplicasRule rule = rule(git, live, manager);

    assertThat(rule.isInQuestion(false)).isEqualTo(asks);
    assertThat(rule.dropsToDefault()).isEqualTo(drops);
  }

  @ParameterizedTest(name = "{0} in Git, {1} live, {2} for {3}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | 5 | autoscaling | apiVersion: apps/v1, kind: Deployment, name: web  | true
          2 | 5 | autoscaling | apiVersion: apps/v1, kind: StatefulSet, name: web | false
          2 | 5 | autoscaling | apiVersion: b.io/v1, kind: Deployment, name: web  | false
          2 | 5 | autoscaling | kind: Deployment, name: other                     | false
          0 | 5 | autoscaling | kind: Deployment, name: web                       | false
          2 | 0 | autoscaling | kind: Deployment, name: web                       | false
          2 | 0 | keda.sh     | name: web                                         | true
          """)
  void tellsWhetherAnAutoscalerControlsTheCount(
      int git, int live, String group, String target, boolean controls) {
    Autoscaler autoscaler =
        Autoscaler.of(
            new FakeCluster()
                .add("Scaler/ns/a", "spec: {scaleTargetRef: {%s}}".formatted(target))
                .put("apiVersion", group + "/v1"));

    assertThat(
            autoscaler.targets(FakeCluster.id(WEB))
                && rule(git, live, "scale").isControlledBy(autoscaler))
        .isEqualTo(controls);
  }

  @Test
  void findsTheCountOfACustomKindByItsScale() {
    JsonNode live =
        new FakeCluster()
            .add(
                "Database/ns/a",
                "spec: {instances: 3}, metadata: {managedFields: [{manager: a, subresource: scale, fieldsV1: {'f:spec': {'f:instances': {}}}}]}");

    assertThat(new ReplicasRule(OwnerKind.KUSTOMIZATION, live, live).field())
        .hasToString("/spec/instances");
  }

  private static ReplicasRule rule(Integer git, int live, String manager) {
    String entry =
        manager == null
            ? ""
            : "{manager: %s, subresource: '%s', fieldsV1: {'f:spec': {'f:replicas': {}}}}"
                .formatted(manager, manager.equals("scale") ? "scale" : "");
    return new ReplicasRule(
        OwnerKind.KUSTOMIZATION,
        new FakeCluster().add(WEB, git == null ? "" : "spec: {replicas: %d}".formatted(git)),
        new FakeCluster()
            .add(
                WEB,
                "spec: {replicas: %d}, metadata: {managedFields: [%s]}".formatted(live, entry)));
  }
}
