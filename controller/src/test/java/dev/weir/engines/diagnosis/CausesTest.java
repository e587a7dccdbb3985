package dev.weir.engines.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CausesTest {
  private static final String REVISION = "annotations: {deployment.kubernetes.io/revision: '%s'}";
  private static final String STARTING =
      "containerStatuses: [{name: c, state: {waiting: {reason: ContainerCreating}}}]";

  private final Scene scene = new Scene();

  @Test
  void aRolloutIsBlamedOnItsNewPods() {
    for (int revision = 1; revision <= 2; revision++) {
      scene.add(
          "apps/v1/ReplicaSet",
          "web-h" + revision,
          "metadata: {ownerReferences: [{uid: web}], %s}".formatted(REVISION.formatted(revision)));
      pod(
          "pod" + revision,
          "web-h" + revision,
          "pod-template-hash: h" + revision,
          exited(revision));
    }
    Diagnosis found =
        scene.diagnosis(
            scene.add(
                "apps/v1/Deployment", "web", "metadata: {%s}".formatted(REVISION.formatted(2))));

    assertThat(found.message()).endsWith("exit code 2");
    assertThat(found.path()).hasToString("[ReplicaSet/shop/web-h2, Pod/shop/pod2]");
    assertThat(
            scene.message(
                scene.add(
                    "apps/v1/Deployment",
                    "web",
                    "metadata: {generation: 3, %s}, status: {observedGeneration: 2}"
                        .formatted(REVISION.formatted(2)))))
        .as("a spec that its controller has not seen")
        .isEmpty();
  }

  @Test
  void findsTheNewPodsWithoutSeeingReplicaSets() {
    pod("pod", "web-h2", "pod-template-hash: h2", exited(2));
    String status =
        "status: {conditions: [{type: Progressing, message: 'ReplicaSet \"web-h2\" is progressing.'}]}";

    assertThat(scene.message(scene.add("apps/v1/Deployment", "web", status)))
        .endsWith("exit code 2");
  }

  @Test
  void prefersAFailingPodToStartingOnesAndPassesOverEvictedAndForeignOnes() {
    pod("evicted", "set", "", "phase: Failed, reason: Evicted");
    pod("foreign", "other", "", exited(9));
    for (int i = 0; i < 10; i++) {
      pod("starting" + i, "set", "", STARTING);
    }
    JsonNode set = scene.add("apps/v1/ReplicaSet", "set", "");
    assertThat(scene.message(set)).isEmpty();
    assertThat(scene.eventReads).isEqualTo(3);

    pod("crashing", "set", "", exited(1));

    assertThat(scene.diagnosis(set).path()).hasToString("[Pod/shop/crashing]");
  }

  @Test
  void tellsOfAnOldPodThatBlocksAStatefulSet() {
    pod("db-0", "db", "controller-revision-hash: old", exited(1));
    Diagnosis found =
        scene.diagnosis(
            scene.add("apps/v1/StatefulSet", "db", "status: {replicas: 1, updateRevision: new}"));

    assertThat(found.message()).startsWith("in a pod of an earlier revision, container c");
    assertThat(found.advice()).contains("delete the pod");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps/v1/StatefulSet | create Pod w-0 in StatefulSet w failed error: pods "w-0" is forbidden: exceeded quota: q, requested: cpu=2, used: cpu=7, limited: cpu=8 | exceeded quota: q, requested: cpu=2, limited: cpu=8
          apps/v1/DaemonSet   | (combined from similar events): Error creating: pods "w-x7k2p" is forbidden: violates PodSecurity | violates PodSecurity
          batch/v1/Job        | Error creating: admission webhook "a.b" denied the request: resource Pod/shop/w-x7k2p was blocked | admission webhook "a.b" denied the request: resource Pod/shop/... was blocked
          """)
  void aRefusalCountsUntilAPodIsCreated(String type, String event, String why) {
    JsonNode workload = scene.add(type, "w", "status: {desiredNumberScheduled: 1}");
    scene.event("w", "@01:00", "FailedCreate", event);
    assertThat(scene.message(workload)).isEqualTo("a pod cannot be created: " + why);
    assertThat(scene.diagnosis(workload).rewording(_ -> "no"))
        .isEqualTo("a pod cannot be created: no");

    scene.event("w", "@02:00", "SuccessfulCreate", "Created pod");

    assertThat(scene.message(workload)).isEmpty();
  }

  @Test
  void aCronJobIsJudgedByItsLatestJobAndThatByItsFailedPodOrItsCondition() {
    JsonNode cron = scene.add("batch/v1/CronJob", "cron", "");
    String job =
        "metadata: {creationTimestamp: %s, ownerReferences: [{uid: cron}]}, status: {conditions: [{type: %s, status: 'True', message: too slow}]}";
    scene.add("batch/v1/Job", "first", job.formatted("@01:00", "Failed"));
    assertThat(scene.message(cron)).isEqualTo("too slow");

    pod("pod", "first", "", "phase: Failed, " + exited(3));
    assertThat(scene.diagnosis(cron).path()).hasToString("[Job/shop/first, Pod/shop/pod]");

    scene.add("batch/v1/Job", "second", job.formatted("@02:00", "Complete"));
    assertThat(scene.message(cron)).isEmpty();
  }

  @Test
  void followsACustomResourceToWhatItOwns() {
    scene.add(
        "apps/v1/StatefulSet",
        "db",
        "metadata: {ownerReferences: [{uid: one}]}, status: {updateRevision: a}");
    pod("db-0", "db", "controller-revision-hash: a", exited(1));
    pod("lone", "two", "", exited(2));

    assertThat(scene.diagnosis(scene.add("x.io/v1/Database", "one", "")).path())
        .hasToString("[StatefulSet/shop/db, Pod/shop/db-0]");
    assertThat(scene.message(scene.add("x.io/v1/Database", "two", ""))).endsWith("exit code 2");
    assertThat(scene.message(scene.add("x.io/v1/Database", "three", ""))).isEmpty();
  }

  private static String exited(int code) {
    return "containerStatuses: [{name: c, state: {terminated: {exitCode: %d}}}]".formatted(code);
  }

  private void pod(String name, String owner, String labels, String status) {
    scene.add(
        "v1/Pod",
        name,
        "metadata: {labels: {%s}, ownerReferences: [{uid: %s, name: %2$s}]}, spec: {nodeName: a}, status: {%s}"
            .formatted(labels, owner, status));
  }
}
