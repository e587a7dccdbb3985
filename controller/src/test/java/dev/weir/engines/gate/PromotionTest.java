package dev.weir.engines.gate;

import static dev.weir.engines.gate.TestPolicies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.Owner;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The Kustomizations staging and prod each apply a HelmRelease, and staging's has a Deployment. All
 * of staging has been healthy since 10:00, and prod saw its change at 10:05. It is 10:30.
 */
class PromotionTest {
  private static final String NEW = "main@sha1:" + "b".repeat(40);
  private static final String OLD = "main@sha1:" + "a".repeat(40);

  private final Map<String, ObjectNode> objects = new HashMap<>();
  private final List<JsonNode> pods = new ArrayList<>();
  private final Stage stage =
      new Stage() {
        @Override
        public boolean isLocal() {
          return true;
        }

        @Override
        public boolean isCached() {
          return false;
        }

        @Override
        public boolean mayBeInstance(ObjectId id) {
          return id.kind().equals("Shop");
        }

        @Override
        public Optional<JsonNode> get(ObjectId id) {
          return Optional.ofNullable(objects.get(id.name()));
        }

        @Override
        public boolean hasDeployedValues(JsonNode release) {
          return false;
        }

        @Override
        public List<JsonNode> podsOf(JsonNode workload) {
          return pods;
        }

        @Override
        public Set<String> repositoriesOf(JsonNode source) {
          return Set.of(source.at("/spec/url").asText());
        }

        @Override
        public Optional<Stage> targetOf(JsonNode owner) {
          return Optional.empty();
        }
      };

  PromotionTest() {
    for (String source : List.of("repo", "other")) {
      add(
          "source.toolkit.fluxcd.io/v1",
          "GitRepository",
          source,
          "{spec: {url: %s}, status: {artifact: {revision: '%s'}}}".formatted(source, NEW));
    }
    for (String name : List.of("staging", "prod")) {
      kustomization(name);
      owner(
          "helm.toolkit.fluxcd.io/v2",
          "HelmRelease",
          name + "-web",
          "{status: {history: [{chartName: web, chartVersion: 2.0.0}]}}");
      adopt(name, name + "-web");
    }
    add(
        "apps/v1",
        "Deployment",
        "pods",
        "{status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1, readyReplicas: 1}}");
    condition(
        "pods", "Available", "status: 'True', lastTransitionTime: '%s'".formatted(at("10:00")));
    adopt("staging-web", "pods");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          staging     | {}                                                        | passed
          staging     | {status: {lastAppliedRevision: 'v1.2@sha1:$B'}}           | passed
          staging     | {status: {lastAppliedRevision: 'v1@sha256:$A$A', lastAppliedOriginRevision: 'main/$B'}} | passed
          staging     | {status: {lastAppliedRevision: 'main@sha1:$A'}}           | staging has yet to apply bbbbbbbb
          staging     | {metadata: {generation: 2}}                               | staging is not ready
          staging     | {metadata: {deletionTimestamp: now}}                      | staging is being deleted
          staging     | {spec: {suspend: true}}                                   | staging is suspended
          staging     | {spec: {kubeConfig: {}}}                                  | staging applies to a cluster that the policy cannot see, and needs spec.wait for that
          staging-web | {status: {conditions: [{type: Ready, status: 'False'}]}}  | staging-web is not ready
          staging-web | {status: {conditions: [{type: Paused, status: 'True'}]}}  | staging-web is paused, or has an object that is
          staging-web | {status: {conditions: [{type: ChangeHeld, status: 'True', reason: RolledBack}]}}      | staging-web was rolled back
          staging-web | {status: {conditions: [{type: ChangeHeld, status: 'False', reason: DependencyHeld}]}} | staging-web is waiting at a gate itself
          staging-web | {spec: {valuesFrom: [{kind: ConfigMap, name: new}]}}      | staging-web has yet to deploy what its valuesFrom holds now
          pods        | {status: {readyReplicas: 0}}                              | pods is not healthy
          """)
  void thePredecessorAndAllBelowItMustBeHealthyAtTheCommit(
      String object, String patch, String verdict) {
    patch(object, patch.replace("$A", "a".repeat(40)).replace("$B", "b".repeat(40)));

    assertThat(judge("prod", NEW, "staging", 0)).isEqualTo(verdict);
  }

  @Test
  void whatIsMissingWaits() {
    objects.remove("pods");
    assertThat(judge("prod", NEW, "staging", 0)).isEqualTo("pods does not exist");
    objects.remove("staging-web");
    assertThat(judge("prod", NEW, "staging", 0)).isEqualTo("staging-web does not exist");
  }

  @Test
  void aChildOfTheSameSourceMustHaveCaughtUpWithItsParent() {
    kustomization("child");
    adopt("staging", "child");
    patch("child", "{status: {lastAppliedRevision: '" + OLD + "'}}");
    assertThat(judge("prod", NEW, "staging", 0)).isEqualTo("child has yet to apply bbbbbbbb");

    patch("child", "{spec: {sourceRef: {name: other}}}");
    assertThat(judge("prod", NEW, "staging", 0)).isEqualTo("passed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          staging-web | 2.0.0     | staging | {}                                      | passed
          staging-web | 2.0.0+abc | staging | {}                                      | passed
          staging-web | 2.0.1     | staging | {}                                      | staging-web has yet to apply 2.0.1
          staging     | 2.0.0     | staging | {}                                      | passed
          staging     | 2.0.1     | staging | {}                                      | staging has no HelmRelease at 2.0.1 yet
          staging-web | 2.0.0     | staging | {status: {lastAppliedRevision: '$OLD'}} | staging has yet to apply bbbbbbbb
          staging     | 2.0.0     | staging | {status: {lastAppliedRevision: '$OLD'}} | staging has yet to apply bbbbbbbb
          staging-web | 2.0.0     | staging | {status: {conditions: [{type: ChangeHeld, status: 'True', reason: RolledBack}]}} | staging was rolled back
          staging-web | 2.0.0     | staging | {spec: {sourceRef: {name: other}}, status: {lastAppliedRevision: '$OLD'}}        | passed
          staging-web | 2.0.0     | prod    | {status: {lastAppliedRevision: '$OLD', lastAttemptedRevision: '$NEW'}}           | prod has yet to apply its source's revision
          staging-web | 2.0.0     | prod    | {status: {lastAppliedRevision: '$OLD', lastAttemptedRevision: '$NEW', conditions: [{type: Healthy, status: Unknown, message: m}, {type: Reconciling, message: m}]}} | passed
          staging-web | 2.0.0     | prod    | {spec: {suspend: true}, status: {lastAppliedRevision: '$OLD'}}                   | staging has yet to apply aaaaaaaa
          """)
  void aReleaseWaitsForItsChartAndForTheCommitOfItsValues(
      String predecessor, String version, String object, String patch, String verdict) {
    patch(object, patch.replace("$OLD", OLD).replace("$NEW", NEW));

    assertThat(judge("prod-web", version, predecessor, 0)).isEqualTo(verdict);
  }

  @Test
  void aParentsStatusThatIsBehindLetsNothingThroughOnTheOldCommit() {
    List.of("prod", "staging")
        .forEach(name -> patch(name, "{status: {lastAppliedRevision: '" + OLD + "'}}"));

    assertThat(judge("prod-web", "2.0.0", "staging-web", 0))
        .isEqualTo("prod has yet to apply its source's revision");
  }

  @Test
  void aParentOfBothThatWaitsForTheOwnersHealthDoesNotHoldIt() {
    adopt("prod", "staging-web");
    patch(
        "prod",
        "{status: {lastAppliedRevision: '%s', lastAttemptedRevision: '%s'}}".formatted(OLD, NEW));
    condition("prod", "Healthy", "status: Unknown, message: checking");
    condition("prod", "Reconciling", "status: 'True', message: checking");

    assertThat(judge("prod-web", "2.0.0", "staging-web", 0)).isEqualTo("passed");
  }

  @Test
  void aKustomizationOfAnotherRepositoryWaitsForTheCommitOfItsSpec() {
    for (String parent : List.of("staging", "prod")) {
      kustomization(parent + "-app");
      patch(parent + "-app", "{spec: {sourceRef: {name: other}}}");
      adopt(parent, parent + "-app");
    }
    assertThat(judge("prod-app", NEW, "staging-app", 0)).isEqualTo("passed");

    patch("staging", "{status: {lastAppliedRevision: '" + OLD + "'}}");
    assertThat(judge("prod-app", NEW, "staging-app", 0))
        .isEqualTo("staging has yet to apply bbbbbbbb");
  }

  @Test
  void aCommitIsComparedWithTheParentOfARelease() {
    assertThat(judge("prod", NEW, "staging-web", 0)).isEqualTo("passed");
    assertThat(judge("prod", OLD, "staging-web", 0)).isEqualTo("staging has yet to apply aaaaaaaa");

    patch("staging", "{status: {inventory: {entries: []}}}");
    assertThat(judge("prod", NEW, "staging-web", 0))
        .startsWith("staging-web has no revision that compares");
  }

  @Test
  void anOwnerWaitsNeitherForItselfNorForItsParent() {
    patch("staging", "{spec: {suspend: true}}");

    assertThat(judge("staging", OLD, "staging", 60)).isEqualTo("passed");
    assertThat(judge("staging-web", "3.0.0", "staging", 60)).isEqualTo("passed");
  }

  @Test
  void aLabelDoesNotMakeAnOwnerPartOfItsPredecessor() {
    patch("prod-web", "{metadata: {labels: {kustomize.toolkit.fluxcd.io/name: staging}}}");

    assertThat(judge("prod-web", "3.0.0", "staging", 0))
        .isEqualTo("staging has no HelmRelease at 3.0.0 yet");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          from the revision  | staging     | {}                                                                          | 11:00
          a later commit     | staging     | {status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: $T}]}} | 11:05
          a lapse            | staging     | {status: {history: [{firstReconciled: $S}, {lastReconciled: $T}]}}          | 11:20
          a slow first check | staging     | {status: {history: [{firstReconciled: $T, metadata: {dev.weir.first.time: $S}}]}} | 11:20
          a child's lapse    | staging-web | {status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: $T}]}} | 11:20
          pods were away     | pods        | {status: {conditions: [{type: Available, status: 'True', lastTransitionTime: $T}]}} | 11:20
          a slow rollout     | pods        | {status: {conditions: [{type: Available, status: 'True'}, {type: Progressing, lastUpdateTime: $T}]}} | 11:20
          """)
  void theSoakStartsAnewOnlyAfterALapse(String name, String object, String patch, String end) {
    patch(
        object,
        patch.replace("$T", "'" + at("10:20") + "'").replace("$S", "'" + at("10:00") + "'"));

    assertThat(judge("prod", NEW, "staging", 60)).isEqualTo("soaks until " + at(end));
  }

  @Test
  void aContainersRestartIsALapseAndANewPodIsNone() {
    for (String time : List.of("10:00", "10:25")) {
      pods.add(
          yaml(
              "{status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '%s'}]}}"
                  .formatted(at(time))));
    }
    assertThat(judge("prod", NEW, "staging", 30)).isEqualTo("passed");

    pods.add(
        yaml(
            "{status: {containerStatuses: [{lastState: {terminated: {finishedAt: '%s'}}}]}}"
                .formatted(at("10:10"))));
    assertThat(judge("prod", NEW, "staging", 30)).isEqualTo("soaks until " + at("10:40"));
  }

  @Test
  void aCommitToAnInstancesRepositoryDoesNotStartTheSoakAnew() {
    for (String name : List.of("first", "second")) {
      owner(
          "example.com/v1",
          "Shop",
          name,
          "{status: {stack: s, reclaimPolicy: Delete, lastAppliedRevision: '" + NEW + "'}}");
    }
    adopt("first", "pods");
    patch(
        "first",
        "{status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: '%s'}]}}"
            .formatted(at("10:20")));

    assertThat(judge("second", NEW, "first", 60)).isEqualTo("soaks until " + at("11:05"));
    assertThat(judge("second", OLD, "first", 60)).isEqualTo("first has yet to apply aaaaaaaa");
  }

  private String judge(String owner, String revision, String predecessor, int soakMinutes) {
    Promotion promotion = new Promotion(objects.get(owner), revision, at("10:05"));
    ObjectId id = ObjectId.of(objects.get(predecessor));
    return switch (promotion.judge(
        stage, stage, id, Duration.ofMinutes(soakMinutes), at("10:30"))) {
      case Promotion.Passed _ -> "passed";
      case Promotion.Soaking(Instant until) -> "soaks until " + until;
      case Promotion.Blocked blocked -> blocked.subject().name() + " " + blocked.predicate();
    };
  }

  private static Instant at(String time) {
    return Instant.parse("2027-01-04T" + time + ":00Z");
  }

  private void kustomization(String name) {
    owner(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        name,
        """
        spec: {sourceRef: {kind: GitRepository, name: repo}}
        status: {lastAppliedRevision: '%s', history: [{firstReconciled: '%s'}]}
        """
            .formatted(NEW, at("10:00")));
  }

  private void owner(String apiVersion, String kind, String name, String rest) {
    add(apiVersion, kind, name, rest);
    patch(name, "{status: {observedGeneration: 1}}");
    condition(name, "Ready", "status: 'True', lastTransitionTime: '%s'".formatted(at("10:00")));
  }

  private void add(String apiVersion, String kind, String name, String rest) {
    objects.put(name, yaml(rest).put("apiVersion", apiVersion).put("kind", kind));
    patch(name, "{metadata: {name: %s, namespace: shop, generation: 1}}".formatted(name));
  }

  private void condition(String name, String type, String fields) {
    objects
        .get(name)
        .withArray("/status/conditions")
        .add(yaml("{type: %s, %s}".formatted(type, fields)));
  }

  private void adopt(String parent, String child) {
    String entry = new InventoryEntry(ObjectId.of(objects.get(child)), "v1").text();
    objects
        .get(parent)
        .withArray("/status/inventory/entries")
        .addObject()
        .put("id", entry)
        .put("v", "v1");
    Owner.of(objects.get(parent)).orElseThrow().label(objects.get(child));
  }

  private void patch(String name, String patch) {
    merge(objects.get(name), yaml(patch));
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry((key, value) -> {
      if (value.isObject()) {
        merge(target.withObjectProperty(key), value);
      } else {
        target.set(key, value);
      }
    });
  }
}
