package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.APPS;
import static dev.weir.engines.plan.FakeCluster.id;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PauseTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final ObjectId WEB = id("Deployment/ns/web");

  private final FakeCluster cluster = new FakeCluster();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2030-01-01T12:00:01Z      | paused
          2030-01-01T12:00:00Z      | ended
          2029-01-01T00:00:00Z      | ended
          2030-01-01T13:30:00+01:00 | paused
          2030-01-01T12:30:00+01:00 | ended
          2030-01-01T13:00:00       | unreadable
          2020-01-01                | unreadable
          1h                        | unreadable
          ''                        | unreadable
          """)
  void aPauseHoldsUntilItsTimeAndForEverWithoutOne(String until, String expected) {
    PauseMarks marks = new PauseMarks(WEB, Map.of(PauseMarks.UNTIL, until));

    assertThat(marks.own(NOW).map(pause -> pause.isUnreadable() ? "unreadable" : "paused"))
        .isEqualTo(Optional.of(expected).filter(_ -> !expected.equals("ended")));
    assertThat(marks.hasEnded(NOW)).isEqualTo(expected.equals("ended"));
  }

  @Test
  void anyTextComesBackAsOneLineFromTheObjectAndFromItsOwner() {
    Random random = new Random(23);
    String letters = "a \"\\{}:,\n\r\u001b\u2028é";
    for (int round = 0; round < 300; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(round * 2L, 0, letters.length()).forEach(at -> text.append(letters.charAt(at)));
      SyncPause pause = new SyncPause(WEB, Optional.of(NOW.plusSeconds(1)), "ana", text.toString());

      assertThat(pause.toString()).doesNotContain("\n", "\r", "\u001b", "\u2028");
      assertThat(stored(WEB, pause).own(NOW)).contains(pause);
      assertThat(stored(APPS.id(), pause).copies(NOW)).containsExactly(pause);
      assertThat(stored(APPS.id(), pause).own(NOW)).isEmpty();
    }
  }

  @Test
  void aCopyThatIsCutShortAnywherePausesTheWholeOwnerUntilThatIsResumed() {
    SyncPause pause = new SyncPause(WEB, Optional.of(NOW.plusSeconds(1)), "ana", "why");
    Map.Entry<String, String> copy =
        stored(APPS.id(), pause).annotations().entrySet().iterator().next();
    for (int length = 0; length < copy.getValue().length(); length++) {
      PauseMarks marks =
          new PauseMarks(APPS.id(), Map.of(copy.getKey(), copy.getValue().substring(0, length)));

      assertThat(marks.own(NOW.plusSeconds(9)).map(SyncPause::isUnreadable)).contains(true);
      assertThat(marks.removalOf(APPS.id()).orElseThrow().toString()).contains(copy.getKey());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2030-01-01T11:00:00Z, weir-pause, true",
    "2030-01-01T11:00:00Z, kubectl-annotate, true",
    "2030-01-01T11:00:00Z, kustomize-controller, false",
    "2030-01-01T11:00:00Z, helm-controller, false",
    "2030-01-01T13:00:00Z, weir-pause, false",
    "soon, weir-pause, false"
  })
  void anEndedPauseIsTakenOffUnlessAManifestSetsIt(String until, String manager, boolean goes) {
    JsonNode live =
        cluster.add(
            "ConfigMap/ns/a",
            """
            metadata: {resourceVersion: '7', annotations: {weir.dev/paused-until: '%s'}, managedFields: [
              {manager: %s, operation: Apply, fieldsV1: {'f:metadata': {'f:annotations': {'f:weir.dev/paused-until': {}}}}}]}
            """
                .formatted(until, manager));

    assertThat(
            PauseMarks.removalOfEnded(live, NOW)
                .map(patch -> patch.at("/metadata/resourceVersion").asText()))
        .isEqualTo(Optional.of("7").filter(_ -> goes));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ConfigMap/ns/a                | ConfigMap/ns/a     | 13 | true  | is paused until 2030-01-01T13:00:00Z
          ConfigMap/ns/a                | ConfigMap/ns/a     | 11 | true  | deleted
          ConfigMap/ns/a                | ConfigMap/ns/b     | 13 | true  | deleted
          Namespace/ns                  | ConfigMap/ns/b     | 13 | true  | waits, since ConfigMap/ns/b is paused
          Namespace/ns                  | ConfigMap/other/b  | 13 | true  | deleted
          Namespace/ns                  | ConfigMap/ns/b     | 13 | false | deleted
          Namespace/ns                  | Kustomization/ns/k | 13 | false | waits, since Kustomization/ns/k is paused
          CustomResourceDefinition/dbs  | Database/ns/d      | 13 | true  | waits, since Database/ns/d is paused
          CustomResourceDefinition/dbs  | Lab/ns/d           | 13 | true  | deleted
          """)
  void aDeleteWaitsForThePauseOfAllThatItTakesAlong(
      String deleted, String paused, int hour, boolean isApplied, String expected) {
    cluster.add(deleted, "spec: {group: example.com, names: {kind: Database}}", APPS);
    cluster.add(
        paused,
        "metadata: {annotations: {weir.dev/paused-until: '2030-01-01T%d:00:00Z'}}".formatted(hour),
        isApplied ? new Owner[] {APPS} : new Owner[0]);
    Step delete = new Step.Delete(id(deleted), "deleted", List.of());

    Step step =
        new PauseRule(cluster, live -> PauseMarks.of(live).own(NOW))
            .applyTo(new Plan(APPS, List.of(delete), Optional.empty(), false))
            .steps()
            .getFirst();

    assertThat(step.reason()).startsWith(expected);
    assertThat(step.keepsTracking()).isEqualTo(!expected.equals("deleted"));
  }

  private static PauseMarks stored(ObjectId on, SyncPause pause) {
    ObjectNode patch = new PauseMarks(on, Map.of()).patchFor(pause);
    Map<String, String> annotations = new HashMap<>();
    patch
        .at("/metadata/annotations")
        .forEachEntry((key, value) -> annotations.put(key, value.asText("")));
    return new PauseMarks(on, annotations);
  }
}
