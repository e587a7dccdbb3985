package dev.weir.engines.health;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.yaml.Yaml;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettleTimerTest {
  private static final Instant START = Instant.parse("2026-01-01T00:01:00Z");
  private static final String PROBE = "readinessProbe: {}";

  private final SettleTimer timer = new SettleTimer(Duration.ofSeconds(5));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a new container is timed from when it is seen |                    | -3  | 5
          and so is one whose report came late          |                    | -9  | 5
          an old one is believed at once                |                    | -60 | 0
          a probed one is timed from its start          | readinessProbe: {} | -3  | 3
          and has often run long enough                 | startupProbe: {}   | -9  | 0
          a liveness probe gates nothing                | livenessProbe: {}  | -9  | 5
          a node's clock that is ahead costs no more    | readinessProbe: {} | 600 | 5
          """)
  void believesAContainerOnceItHasStayedUp(String name, String probe, int started, int believed) {
    JsonNode workload = deployment("a", 1, probe);
    JsonNode pod = pod(probe, true, 0, started);

    assertThat(
            IntStream.range(0, 20).filter(second -> isBelieved(workload, second, pod)).findFirst())
        .hasValue(believed);
  }

  @Test
  void aRestartBeginsTheTimeAnewThoughTheWorkloadNeverShowedIt() {
    JsonNode workload = deployment("a", 1, null);

    assertThat(isBelieved(workload, 0, pod(null, true, 0, 0))).isFalse();
    assertThat(isBelieved(workload, 5, pod(null, true, 1, 4))).isFalse();
    assertThat(isBelieved(workload, 9, pod(null, true, 1, 4))).isFalse();
    assertThat(isBelieved(workload, 10, pod(null, true, 1, 4))).isTrue();
  }

  @Test
  void aWorkloadIsNotBelievedAgainstItsPods() {
    assertThat(isBelieved(deployment("a", 1, null), 0, pod(null, false, 0, -60))).isFalse();
  }

  @Test
  void withoutPodsTheStatusMustLast() {
    assertThat(isBelieved(deployment("a", 1, null), 0)).isFalse();
    assertThat(isBelieved(deployment("a", 0, null), 1)).isFalse();
    assertThat(isBelieved(deployment("a", 1, null), 6)).isFalse();
    assertThat(isBelieved(deployment("a", 1, null), 11)).isTrue();
  }

  @Test
  void withoutPodsAProbedWorkloadIsTimedFromTheStartOfItsRollout() {
    assertThat(isBelieved(deployment("a", 0, PROBE), 0)).isFalse();
    assertThat(isBelieved(deployment("a", 1, PROBE), 4)).isFalse();
    assertThat(isBelieved(deployment("a", 1, PROBE), 5)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"a, 2, true", "a, 1, true", "a, 3, false", "b, 2, false"})
  void onlyNewPodsAreTimedAgain(String image, int ready, boolean believed) {
    timer.trust(deployment("a", 2, null), START);

    assertThat(isBelieved(deployment(image, ready, null), 1)).isEqualTo(believed);
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, DaemonSet, true",
    "argoproj.io/v1alpha1, Rollout, true",
    "batch/v1, Job, false"
  })
  void timesWhatKeepsPodsRunning(String apiVersion, String kind, boolean timed) {
    JsonNode object =
        yaml(
            "{apiVersion: %s, kind: %s, spec: {template: {spec: {containers: []}}}}"
                .formatted(apiVersion, kind));

    assertThat(SettleTimer.isWorkload(object)).isEqualTo(timed);
  }

  private boolean isBelieved(JsonNode workload, int second, JsonNode... pods) {
    Health verdict =
        workload.at("/status/readyReplicas").asInt() > 0
            ? Health.current("up")
            : Health.inProgress("down");
    return timer
        .check(workload, verdict, () -> List.of(pods), START.plusSeconds(second))
        .isCurrent();
  }

  private static JsonNode deployment(String image, int ready, String probe) {
    return yaml(
        "{apiVersion: apps/v1, kind: Deployment, status: {readyReplicas: %d}, spec: {template: {spec: {containers: [{name: c, image: %s, %s}]}}}}"
            .formatted(ready, image, Objects.toString(probe, "")));
  }

  private static JsonNode pod(String probe, boolean ready, int restarts, int started) {
    return yaml(
        """
        spec: {containers: [{name: c, %s}]}
        status:
          conditions: [{type: Ready, status: '%s'}]
          containerStatuses: [{name: c, restartCount: %d, state: {running: {startedAt: '%s'}}}]
        """
            .formatted(
                Objects.toString(probe, ""),
                ready ? "True" : "False",
                restarts,
                START.plusSeconds(started)));
  }

  private static JsonNode yaml(String text) {
    return Yaml.KUBECTL.first(text, "test");
  }
}
