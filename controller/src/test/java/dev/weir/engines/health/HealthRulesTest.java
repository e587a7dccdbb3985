package dev.weir.engines.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.CustomHealthCheck;
import dev.weir.values.fault.Limits;
import dev.weir.values.yaml.Yaml;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthRulesTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:01:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x.io/v1/Thing | Current     | ''
          x.io/v1/Thing | Current     | status: {conditions: nonsense, observedGeneration: abc}
          x.io/v1/Thing | Current     | status: {conditions: [{type: Ready, status: "True"}]}
          x.io/v1/Thing | InProgress  | status: {conditions: [{type: Ready, status: "False"}]}
          x.io/v1/Thing | InProgress  | status: {conditions: [{type: Ready, status: Unknown}]}
          x.io/v1/Thing | InProgress  | status: {conditions: [{type: Reconciling, status: "True"}]}
          x.io/v1/Thing | Failed      | status: {conditions: [{type: Stalled, status: "True"}]}
          x.io/v1/Thing | InProgress  | metadata: {generation: 2}, status: {observedGeneration: 1, conditions: [{type: Stalled, status: "True"}]}
          x.io/v1/Thing | Terminating | metadata: {deletionTimestamp: now}
          x.io/v1/Pod   | Current     | ''
          v1/ConfigMap  | Current     | ''
          v1/Service    | Current     | spec: {type: LoadBalancer, clusterIP: 10.0.0.1}
          v1/Service    | InProgress  | spec: {type: LoadBalancer}
          v1/PersistentVolumeClaim | Current    | status: {phase: Bound}
          v1/PersistentVolumeClaim | InProgress | status: {phase: Pending}
          v1/Pod | Current    | status: {phase: Failed}
          v1/Pod | Current    | status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
          v1/Pod | InProgress | status: {phase: Running}
          v1/Pod | InProgress | status: {phase: Pending}
          v1/Pod | Failed     | status: {phase: Running, containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]}
          batch/v1/Job | InProgress | status: {active: 1, startTime: now}
          batch/v1/Job | Current    | spec: {suspend: true}
          batch/v1/Job | Current    | metadata: {deletionTimestamp: now}, status: {conditions: [{type: Complete, status: "True"}]}
          batch/v1/Job | Failed     | status: {conditions: [{type: Failed, status: "True"}]}
          apps/v1/StatefulSet | Current    | spec: {updateStrategy: {type: OnDelete}}
          apps/v1/StatefulSet | InProgress | status: {replicas: 1, currentReplicas: 1}
          apps/v1/StatefulSet | Current    | status: {replicas: 1, readyReplicas: 1, currentReplicas: 1}
          apps/v1/StatefulSet | InProgress | status: {replicas: 2, readyReplicas: 2, currentReplicas: 2}
          apps/v1/StatefulSet | InProgress | status: {replicas: 1, readyReplicas: 1, currentReplicas: 1, currentRevision: a, updateRevision: b}
          apps/v1/StatefulSet | Current    | spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}
          apps/v1/StatefulSet | InProgress | spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}
          apps/v1/DaemonSet | InProgress | status: {desiredNumberScheduled: 0}
          apps/v1/DaemonSet | Current    | status: {observedGeneration: 1, desiredNumberScheduled: 0}
          apps/v1/DaemonSet | InProgress | status: {observedGeneration: 1, desiredNumberScheduled: 1, currentNumberScheduled: 1, numberAvailable: 1, numberReady: 1}
          apps/v1/ReplicaSet | Current    | status: {replicas: 1, fullyLabeledReplicas: 1, availableReplicas: 1, readyReplicas: 1}
          apps/v1/ReplicaSet | InProgress | status: {replicas: 1, fullyLabeledReplicas: 1, readyReplicas: 1}
          apps/v1/ReplicaSet | InProgress | spec: {replicas: 0}, status: {conditions: [{type: ReplicaFailure, status: "True"}]}
          apiextensions.k8s.io/v1/CustomResourceDefinition | InProgress | status: {conditions: null}
          apiextensions.k8s.io/v1/CustomResourceDefinition | Current    | status: {conditions: [{type: Established, status: "True"}]}
          apiextensions.k8s.io/v1/CustomResourceDefinition | InProgress | status: {conditions: [{type: Established, status: "False", reason: Installing}]}
          apiextensions.k8s.io/v1/CustomResourceDefinition | Failed     | status: {conditions: [{type: Established, status: "False"}]}
          apiextensions.k8s.io/v1/CustomResourceDefinition | Failed     | status: {conditions: [{type: NamesAccepted, status: "False"}]}
          """)
  void followsTheKstatusTable(String type, String status, String fields) {
    assertThat(HealthRules.BUILT_IN.assess(object(type, fields), NOW).status()).hasToString(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | 2 | 2 | 2 | NewReplicaSetAvailable   | True  | Current: ready replicas: 2
          1 | 1 | 1 | 1 | NewReplicaSetAvailable   | True  | InProgress: replicas: 1 of 2
          3 | 1 | 2 | 2 | NewReplicaSetAvailable   | True  | InProgress: updatedReplicas: 1 of 2
          3 | 2 | 2 | 2 | NewReplicaSetAvailable   | True  | InProgress: replicas yet to terminate: 1
          2 | 2 | 1 | 2 | NewReplicaSetAvailable   | True  | InProgress: availableReplicas: 1 of 2
          2 | 2 | 2 | 1 | NewReplicaSetAvailable   | True  | InProgress: readyReplicas: 1 of 2
          2 | 2 | 2 | 2 | ReplicaSetUpdated        | True  | InProgress: the new ReplicaSet is not available
          2 | 2 | 2 | 2 | NewReplicaSetAvailable   | False | InProgress: not available
          2 | 1 | 1 | 1 | ProgressDeadlineExceeded | True  | Failed: progress deadline exceeded
          """)
  void saysWhatADeploymentWaitsFor(
      int replicas,
      int updated,
      int available,
      int ready,
      String reason,
      String isAvailable,
      String verdict) {
    String fields =
        """
        spec: {replicas: 2, progressDeadlineSeconds: 600},
        status: {replicas: %d, updatedReplicas: %d, availableReplicas: %d, readyReplicas: %d,
          conditions: [{type: Progressing, status: "True", reason: %s}, {type: Available, status: "%s"}]}
        """
            .formatted(replicas, updated, available, ready, reason, isAvailable);

    Health health = HealthRules.BUILT_IN.assess(object("apps/v1/Deployment", fields), NOW);

    assertThat(health.status() + ": " + health.message()).isEqualTo(verdict);
  }

  @Test
  void anUnschedulablePodFailsAfterFifteenSecondsAndSaysWhen() {
    JsonNode pod =
        object(
            "v1/Pod",
            """
            metadata: {creationTimestamp: "2026-01-01T00:00:50Z"},
            status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}
            """);

    Health early = HealthRules.BUILT_IN.assess(pod, NOW);

    assertThat(early.status()).isEqualTo(Health.Status.IN_PROGRESS);
    assertThat(early.changesAt()).isEqualTo(NOW.plusSeconds(5));
    assertThat(HealthRules.BUILT_IN.assess(pod, early.changesAt()).isFailed()).isTrue();
  }

  @Test
  void onlyAJobThatRemovesItselfMayBeMissing() {
    assertThat(
            HealthRules.ofMissing(object("batch/v1/Job", "spec: {ttlSecondsAfterFinished: 0}"))
                .isCurrent())
        .isTrue();
    assertThat(HealthRules.ofMissing(object("batch/v1/Job", "")).status())
        .isEqualTo(Health.Status.NOT_FOUND);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x.io/v2/Db    | Current    | status: {busy: false, phase: up, conditions: [{type: Stalled, status: "True"}]}
          x.io/v1/Db    | InProgress | status: {busy: true, phase: down}
          x.io/v1/Db    | Failed     | status: {busy: false, phase: down}
          x.io/v1/Db    | InProgress | status: {busy: false, phase: other}
          x.io/v1/Db    | InProgress | ''
          x.io/v1/Db    | InProgress | metadata: {generation: 2}, status: {observedGeneration: 1, busy: false, phase: up}
          x.io/v1/Other | InProgress | spec: {fine: false}
          x.io/v1/Other | Current    | spec: {fine: true}
          y.io/v1/Db    | Current    | ''
          """)
  void expressionsReplaceTheRulesOfTheirKindOrGroup(String type, String status, String fields) {
    HealthRules rules =
        rules(
            new CustomHealthCheck(
                "x.io/v1", "Db", "status.phase == 'up'", "status.phase == 'down'", "status.busy"),
            new CustomHealthCheck("x.io/v1", null, "spec.fine", null, null));

    assertThat(rules.assess(object(type, fields), NOW).status()).hasToString(status);
  }

  @Test
  void anErrorNeverQuotesASecret() {
    HealthRules rules = rules(new CustomHealthCheck("v1", null, "int(data.key) > 0", null, null));

    assertThat(rules.assess(object("v1/ConfigMap", "data: {key: hunter2}"), NOW).message())
        .contains("hunter2");
    assertThat(rules.assess(object("v1/Secret", "data: {key: hunter2}"), NOW).message())
        .doesNotContain("hunter2");
  }

  @Test
  void namesTheEntryThatIsInvalidOrRepeated() {
    CustomHealthCheck good = new CustomHealthCheck("x.io/v1", "Db", "true", null, null);

    assertThatThrownBy(
            () -> rules(good, new CustomHealthCheck("x.io/v2", "Db", "true", null, null)))
        .hasMessageStartingWith("spec.healthCheckExprs[1]: duplicate entry for x.io/Db");
    assertThatThrownBy(() -> rules(good, new CustomHealthCheck("v1", "Pod", "true", "a.", null)))
        .hasMessageStartingWith(
            "spec.healthCheckExprs[1]: failed to parse the CEL expression 'a.'");
  }

  private static HealthRules rules(CustomHealthCheck... checks) {
    return HealthRules.of(List.of(checks), Limits.DEFAULT);
  }

  @Test
  void anOwnerThatRetriesIsExplainedByWhatFailed() {
    JsonNode release =
        object(
            "x.io/v1/Thing",
            "status: {conditions: [{type: Reconciling, status: 'True', message: retrying}, {type: Ready, status: 'False', message: no image}]}");

    assertThat(HealthRules.BUILT_IN.assess(release, Instant.EPOCH).message()).isEqualTo("no image");
  }

  private static JsonNode object(String type, String fields) {
    int slash = type.lastIndexOf('/');
    return ((ObjectNode) Yaml.KUBECTL.first("{" + fields + "}", "live.yaml"))
        .put("apiVersion", type.substring(0, slash))
        .put("kind", type.substring(slash + 1));
  }
}
