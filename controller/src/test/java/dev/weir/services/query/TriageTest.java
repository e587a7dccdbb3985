package dev.weir.services.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.diagnosis.Diagnosis;
import dev.weir.engines.health.HealthRules;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statuses here are worded as Flux words them, since it says the least. */
class TriageTest implements Facts {
  private static final Instant NOW = Instant.parse("2026-10-01T12:00:00Z");
  private static final String WEB = "x_web_apps_Deployment";
  private static final Map<String, String> GROUPS =
      Map.of(
          "Kustomization",
          "kustomize.toolkit",
          "HelmRelease",
          "helm.toolkit",
          "ArtifactGenerator",
          "source.extensions");

  private final Map<ObjectId, FluxObject> objects = new LinkedHashMap<>();
  private final Map<String, Unhealthy> worst = new HashMap<>();

  @Override
  public Optional<FluxObject> find(ObjectId id) {
    return Optional.ofNullable(objects.get(id));
  }

  @Override
  public boolean lacks(ObjectId id) {
    return !objects.containsKey(id) && troubleOf(id).isEmpty() && !id.namespace().equals("hidden");
  }

  @Override
  public Optional<Unhealthy> worstOf(FluxObject owner) {
    return Optional.ofNullable(worst.get(owner.id().name()));
  }

  @Override
  public Optional<Unhealthy> troubleOf(ObjectId id) {
    return worst.values().stream().filter(each -> each.id().equals(id)).findFirst();
  }

  @Override
  public List<KnownKind> kinds() {
    return List.of();
  }

  private static ObjectNode yaml(String text) {
    return (ObjectNode) Yaml.KUBECTL.first(text, "test");
  }

  private static String ago(int minutes) {
    return NOW.minusSeconds(60L * minutes).toString();
  }

  /** Takes Ready as its status, reason and message; empty for none. */
  private ObjectNode add(String kind, String name, String spec, String ready, int minutesAgo) {
    ObjectNode json =
        yaml(
            "{kind: %s, metadata: {name: %s, namespace: x, generation: 1}, spec: {%s}}"
                .formatted(kind, name, spec));
    json.put("apiVersion", GROUPS.getOrDefault(kind, "source.toolkit") + ".fluxcd.io/v1");
    json.withObject("/metadata").put("creationTimestamp", ago(minutesAgo));
    if (!ready.isEmpty()) {
      condition(json, "Ready " + ready, minutesAgo);
    }
    objects.put(ObjectId.of(json), FluxObject.of(json));
    return json;
  }

  private static void condition(ObjectNode json, String words, int minutesAgo) {
    String[] parts = words.split(" ", 4);
    json.withArray("/status/conditions")
        .addObject()
        .put("type", parts[0])
        .put("status", parts[1])
        .put("reason", parts[2])
        .put("message", parts.length > 3 ? parts[3] : "")
        .put("observedGeneration", 1)
        .put("lastTransitionTime", ago(minutesAgo));
  }

  private ObjectNode source(String spec, String ready, String revision, int minutesAgo) {
    ObjectNode json = add("GitRepository", "repo", spec, ready, minutesAgo);
    json.withObject("/status/artifact")
        .put("revision", revision)
        .put("lastUpdateTime", ago(minutesAgo));
    return json;
  }

  private ObjectNode app(String name, String spec, String ready, int minutesAgo) {
    ObjectNode json =
        add(
            "Kustomization",
            name,
            "sourceRef: {kind: GitRepository, name: repo}, " + spec,
            ready,
            minutesAgo);
    json.withObject("/status").put("lastAppliedRevision", "v1");
    return json;
  }

  private static void lists(ObjectNode owner, String... ids) {
    for (String id : ids) {
      owner.withArray("/status/inventory/entries").addObject().put("id", id).put("v", "v1");
    }
  }

  private void crashes(String owner) {
    worst.put(
        owner,
        Unhealthy.because(
            new ObjectId("apps", "Deployment", "x", "web"),
            new Diagnosis(List.of(), "it crashes", "", Optional.empty())));
  }

  private ClusterStatus status(State... states) {
    return StatusRows.of(
        List.of(), List.copyOf(objects.values()), new Triage(this, NOW), Set.of(states), List.of());
  }

  /** Each row as its state, its object, and how many more it stands for. */
  private List<String> rows(State... states) {
    return status(states).rows().stream()
        .map(row ->
            row.problem().state()
                + " "
                + row.problem().object().name()
                + (row.alike().isEmpty() ? "" : " alike " + row.alike().size())
                + (row.waiting().isEmpty() ? "" : " +" + row.waiting().size()))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # spec        | Ready                    | its age | offered | its age | rows
          a: b          | True Succeeded           | 9       | v1      | 9       |
          a: b          | True Succeeded           | 9       | v2      | 1       | progressing app
          a: b          | True Succeeded           | 9       | v2      | 3       | behind app
          a: b          | ''                       | 1       | v1      | 9       | progressing app
          a: b          | ''                       | 3       | v1      | 9       | behind app
          a: b          | Unknown Progressing      | 30      | v2      | 30      | progressing app
          a: b          | Unknown Progressing      | 61      | v2      | 61      | behind app
          a: b          | False BuildFailed        | 0       | v2      | 0       | failing app
          a: b          | False ArtifactFailed     | 0       | v2      | 0       | failing app
          a: b          | False DependencyNotReady | 1       | v2      | 1       | progressing app
          a: b          | False DependencyNotReady | 3       | v2      | 3       | failing app
          suspend: true | True Succeeded           | 9       | v2      | 9       | suspended app
          suspend: true | False BuildFailed        | 9       | v2      | 9       | suspended app
          """)
  void judgesOneOwner(
      String spec, String ready, int age, String offered, int offeredAge, String row) {
    source("", "True Succeeded", offered, offeredAge);
    app("app", spec, ready, age);

    assertThat(rows()).isEqualTo(row == null ? List.of() : List.of(row));
    assertThat(status().needsPerson()).isEqualTo(row != null && !row.startsWith("progressing"));
  }

  @Test
  void thirtyThatWaitOnOneFailureAreOneRow() {
    source("", "True Succeeded", "v1", 9);
    app("app0", "", "False BuildFailed no such file", 9);
    for (int i = 1; i <= 30; i++) {
      app("app" + i, "dependsOn: [{name: app%d}]".formatted(i / 2), "False DependencyNotReady", 9);
    }

    assertThat(rows()).containsExactly("failing app0 +30");
    assertThat(rows(State.SUSPENDED)).isEmpty();
    assertThat(status(State.WAITING).objects()).hasSize(30);
  }

  @Test
  void theSameFailureOfManyIsOneRow() {
    List.of("a", "b", "c")
        .forEach(name -> add("GitRepository", name, "", "False Failed no such host", 9));
    add("GitRepository", "d", "", "False Failed denied", 9);

    assertThat(rows()).containsExactly("failing a alike 2", "failing d");
  }

  @Test
  void aReadyOwnerWaitsForASourceThatFailsButKeepsAFaultOfItsOwn() {
    source("", "False GitOperationFailed", "v1", 9);
    app("ready", "", "True Succeeded", 9);
    app("broken", "", "False BuildFailed", 9);

    assertThat(rows()).containsExactly("failing repo +1", "failing broken");
  }

  @Test
  void aSourceThatIsOnlyFetchingHoldsNobodyUp() {
    source("", "Unknown Progressing", "v1", 0);
    app("app", "", "True Succeeded", 9);

    assertThat(rows()).containsExactly("progressing repo");
  }

  @Test
  void whatIsMissingIsTheCauseAndWhatIsHiddenIsNotMissing() {
    app("a", "", "False ArtifactFailed", 9);
    app("b", "", "False ArtifactFailed", 9);
    app("c", "dependsOn: [{name: db, namespace: hidden}]", "False DependencyNotReady", 9);

    assertThat(rows()).containsExactly("failing repo +2", "failing c");
  }

  @Test
  void aCycleIsOneRow() {
    source("", "True Succeeded", "v1", 9);
    app("a", "dependsOn: [{name: b}]", "False DependencyNotReady", 0);
    app("b", "dependsOn: [{name: a}]", "False DependencyNotReady", 0);
    app("c", "dependsOn: [{name: b}]", "False DependencyNotReady", 0);

    assertThat(rows()).containsExactly("failing a +2");
    assertThat(status().rows().getFirst().problem().message())
        .endsWith("Kustomization/x/a -> Kustomization/x/b -> Kustomization/x/a");
  }

  @Test
  void aDependantWaitsForTheDependencyThatNeedsAPerson() {
    source("", "True Succeeded", "v2", 9);
    app("held", "", "True Succeeded", 9).withObject("/status").put("lastAppliedRevision", "v2");
    condition(
        (ObjectNode) objects.values().stream().toList().getLast().json(),
        "PruneHeld True DataLoss",
        9);
    app("busy", "", "Unknown Progressing", 1);
    app("paused", "suspend: true", "True Succeeded", 9);
    app(
        "app",
        "dependsOn: [{name: held}, {name: busy}, {name: paused}]",
        "False DependencyNotReady",
        9);

    assertThat(rows()).containsExactly("held held", "suspended paused +1", "progressing busy");
  }

  @Test
  void aParentWaitsForItsChildUnlessAWorkloadOfItsOwnIsBroken() {
    source("", "True Succeeded", "v1", 9);
    add("HelmRelease", "shop", "", "False InstallFailed", 9);
    for (String name : List.of("parent", "other")) {
      lists(
          app(name, "wait: true", "False HealthCheckFailed", 9),
          "x_shop_helm.toolkit.fluxcd.io_HelmRelease",
          WEB);
    }
    crashes("other");

    assertThat(rows()).containsExactly("failing shop +2", "failing other");
  }

  @Test
  void aBrokenWorkloadDegradesAReadyOwnerAndExplainsOneThatWaits() {
    source("", "True Succeeded", "v1", 9);
    app("ready", "", "True Succeeded", 9);
    lists(app("waiting", "wait: true", "Unknown Progressing Running health checks", 1), WEB);
    app("unbuilt", "", "False BuildFailed no such file", 9);
    List.of("ready", "waiting", "unbuilt").forEach(this::crashes);

    assertThat(status().rows())
        .map(row -> row.problem().state() + " " + row.problem().message())
        .containsExactly(
            "failing no such file",
            "failing Deployment/x/web: it crashes",
            "degraded Deployment/x/web: it crashes");
  }

  @Test
  void aReleaseThatFluxRolledBackShowsWhyItFailed() {
    ObjectNode release =
        add("HelmRelease", "shop", "", "False RollbackSucceeded Helm rollback succeeded", 9);
    condition(release, "Released False UpgradeFailed the hook failed", 9);

    assertThat(status().rows().getFirst().problem().message()).isEqualTo("the hook failed");
  }

  @Test
  void aReleaseWaitsForTheRepositoryOfItsChart() {
    add("HelmRepository", "charts", "", "False Failed", 9);
    add("HelmRepository", "registry", "type: oci", "", 9);
    add(
        "HelmChart",
        "x-shop",
        "sourceRef: {kind: HelmRepository, name: charts}",
        "False NoSourceArtifact",
        9);
    add("HelmRelease", "shop", "", "False SourceNotReady", 9)
        .withObject("/status")
        .put("helmChart", "x/x-shop");

    assertThat(rows()).containsExactly("failing charts +2");
  }

  @Test
  void aVeryLongChainEndsWithoutOverflow() {
    source("", "True Succeeded", "v1", 9);
    for (int i = 0; i < 5000; i++) {
      app("app" + i, "dependsOn: [{name: app%d}]".formatted(i + 1), "False DependencyNotReady", 9);
    }

    assertThat(status().needsPerson()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "'[Deployment/x/web status', true",
    "'of Deployment/x/web.', true",
    "Deployment/x/web-2 failed, false",
    "Deployment/x/web.old failed, false",
    "MyDeployment/x/web failed, false"
  })
  void aMessageMentionsOnlyAWholeName(String message, boolean mentions) {
    assertThat(Blame.mentions(message, new ObjectId("apps", "Deployment", "x", "web")))
        .isEqualTo(mentions);
  }

  @ParameterizedTest
  @CsvSource({"4, false", "6, true"})
  void aWorkloadWithNoKnownCauseIsBrokenOnceItHasBeenUnavailableForLong(
      int minutes, boolean isBroken) {
    JsonNode deployment =
        yaml(
            "{apiVersion: apps/v1, kind: Deployment, status: {conditions: [{type: Available, status: 'False', lastTransitionTime: '%s'}]}}"
                .formatted(ago(minutes)));

    assertThat(Unhealthy.of(deployment, HealthRules.BUILT_IN, NOW))
        .map(Unhealthy::isBroken)
        .contains(isBroken);
  }

  @Test
  void aGeneratorAtWorkIsInNoCycleWithItsArtifact() {
    add(
        "ExternalArtifact",
        "part",
        "sourceRef: {kind: ArtifactGenerator, name: split}",
        "True Succeeded",
        9);
    ObjectNode generator = add("ArtifactGenerator", "split", "", "Unknown Progressing", 0);
    generator
        .withArray("/status/inventory")
        .addObject()
        .put("name", "part")
        .put("namespace", "x")
        .put("kind", "ExternalArtifact");

    assertThat(rows()).containsExactly("progressing split");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          context deadline exceeded                                                      | true
          client rate limiter Wait returned an error: rate: Wait(n=1) would exceed ...   | true
          pre-upgrade hooks failed: 1 error occurred: * job migrate failed: BackoffLimit | true
          failed calling webhook: Post "https://policy": context deadline exceeded       | false
          template: shop/templates/a.yaml:1: nil pointer                                 | false
          """)
  void aReleaseWhoseWaitRanOutIsExplainedByItsBrokenWorkload(String error, boolean isExplained) {
    String message = "Helm upgrade failed for release x/shop with chart shop@1.0.0: " + error;
    add("HelmRelease", "shop", "", "False UpgradeFailed " + message, 9);
    crashes("shop");

    assertThat(status().rows().getFirst().problem().message())
        .isEqualTo(isExplained ? "Deployment/x/web: it crashes" : message);
  }

  @Test
  void aFailedHealthCheckIsNotPutDownToAWorkloadThatItDoesNotCheck() {
    source("", "True Succeeded", "v1", 9);
    String checks = "healthChecks: [{kind: StatefulSet, name: db}]";
    lists(app("app", checks, "False HealthCheckFailed no db", 9), WEB);
    crashes("app");

    assertThat(status().rows().getFirst().problem().message()).isEqualTo("no db");
  }

  @ParameterizedTest
  @CsvSource({
    "HealthCheckFailed, v1, 5, failing app",
    "HealthCheckFailed, v0, 5, progressing app",
    "HealthCheckFailed, v1, 10, progressing app",
    "ReconciliationSucceeded, v1, 5, progressing app"
  })
  void aRetryOfWhatHasFailedIsStillFailing(String outcome, String revision, int age, String row) {
    source("", "True Succeeded", "v1", 9);
    ObjectNode app = app("app", "wait: true", "Unknown Progressing", 9);
    app.withObject("/status").put("lastAttemptedRevision", "v1");
    app.withArray("/status/history")
        .addObject()
        .put("lastReconciledStatus", outcome)
        .put("lastReconciled", ago(age))
        .putObject("metadata")
        .put("revision", revision);

    assertThat(rows()).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource({"3, failing shop", "0, progressing shop"})
  void aReleaseThatIsRetriedWithoutEndIsFailing(int failures, String row) {
    add("HelmRelease", "shop", "", "Unknown Progressing Running 'install' action", 1)
        .withObject("/status")
        .put("installFailures", failures);

    assertThat(rows()).containsExactly(row);
  }

  @Test
  void aWrongPathIsNotPutDownToASuspendedSource() {
    source("suspend: true", "True Succeeded", "v1", 9);
    app("typo", "", "False ArtifactFailed kustomization path not found", 9);
    app("starved", "", "False ArtifactFailed Source is not ready, artifact not found", 9);

    assertThat(rows()).containsExactly("failing typo", "suspended repo +1");
  }

  @ParameterizedTest
  @CsvSource({
    "True Succeeded, 9, behind app",
    "False ArtifactFailed, 9, behind app",
    "False PruneFailed, 4, failing app"
  })
  void whatIsBeingDeletedNeedsNoSource(String ready, int age, String row) {
    app("app", "", ready, age).withObject("/metadata").put("deletionTimestamp", ago(5));

    assertThat(rows()).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource({"'', 1, progressing app", "'', 3, failing app", "'readyExpr: a', 1, failing app"})
  void aDependantGetsTimeToSeeThatItsDependencyIsMended(String more, int age, String row) {
    source("", "True Succeeded", "v1", 9);
    app("db", "", "True Succeeded", age);
    app("app", "dependsOn: [{name: db, %s}]".formatted(more), "False DependencyNotReady", 9);

    assertThat(rows()).containsExactly(row);
  }

  @Test
  void aStatusWithNoGenerationIsTakenAtItsWord() {
    add("ExternalArtifact", "built", "", "True Succeeded", 9)
        .withObject("/status/conditions/0")
        .remove("observedGeneration");

    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Ready                 | ChangeHeld        | rows                  | needs a person
          True Succeeded          | AwaitingApproval  | held app +2           | true
          True Succeeded          | OutsideWindow     | gated app +2          | false
          True Succeeded          | AwaitingPromotion | gated app +2          | false
          True Succeeded          | PolicyInvalid     | held app +2           | true
          True Succeeded          | RolledBack        | held app +2           | true
          False RolledBack        | RolledBack        | failing app +2        | true
          False OutsideWindow     | OutsideWindow     | gated app +2          | false
          False HealthCheckFailed | OutsideWindow     | failing app +2, gated app | true
          """)
  void aHeldChangeIsOneRowThatItsDependantsWaitFor(
      String ready, String reason, String rows, boolean needsPerson) {
    source("", "True Succeeded", "v2", 600);
    condition(app("app", "", ready, 600), "ChangeHeld True " + reason, 600);
    condition(
        app("same", "dependsOn: [{name: app}]", "True Succeeded", 600),
        "ChangeHeld False DependencyHeld",
        600);
    condition(
        app("new", "dependsOn: [{name: same}]", "False DependencyHeld", 600),
        "ChangeHeld True DependencyHeld",
        600);

    assertThat(rows()).containsExactly(rows.split(", "));
    assertThat(status().needsPerson()).isEqualTo(needsPerson);
    assertThat(status().counts()).containsEntry(State.WAITING, 2);
  }

  @Test
  void aWaitHidesNeitherADependantsOwnFailureNorThatNothingIsHealed() {
    source("", "True Succeeded", "v2", 600);
    ObjectNode app = app("app", "", "True Succeeded", 600);
    condition(app, "ChangeHeld True OutsideWindow frozen", 600);
    condition(app, "NotHealed True CannotRebuild gone", 600);
    condition(
        app("next", "dependsOn: [{name: app}]", "False HealthCheckFailed", 600),
        "ChangeHeld True DependencyHeld",
        600);

    assertThat(rows()).containsExactly("failing next", "held app", "gated app +1");
  }

  @Test
  void aChangeBehindADependencyThatCannotBeSeenHasItsOwnRow() {
    source("", "True Succeeded", "v2", 600);
    condition(
        app("app", "dependsOn: [{name: a, namespace: hidden}]", "True Succeeded", 600),
        "ChangeHeld True DependencyHeld",
        600);

    assertThat(rows()).containsExactly("gated app");
  }

  @Test
  void anOwnerWhoseObjectAnotherHoldsIsOverridden() {
    source("", "True Succeeded", "v1", 9);
    condition(app("app", "", "True Succeeded", 9), "OwnershipConflict True OwnershipConflict", 9);

    assertThat(rows()).containsExactly("overridden app");
  }

  @Test
  void aNamespaceTakesInTheOwnersThatApplyToIt() {
    lists(app("listed", "", "", 9), "shop_web_apps_Deployment");
    app("aimed", "targetNamespace: shop", "", 9);
    app("remote", "targetNamespace: shop, kubeConfig: {}", "", 9);
    lists(app("other", "", "", 9), WEB);

    assertThat(objects.values())
        .filteredOn(new Filter("shop", List.of(), LabelSelector.EVERYTHING)::admits)
        .map(object -> object.id().name())
        .containsExactly("listed", "aimed");
  }

  @ParameterizedTest
  @CsvSource({"ChildrenNotReady, progressing", "HealthCheckFailed, failing"})
  void aPodThatIsStartingIsTheCauseOnlyOnceItsOwnerHasGivenUp(String reason, String state) {
    add("Site", "blog", "", "False " + reason, 1);
    crashes("blog");
    worst.replaceAll((_, each) ->
        new Unhealthy(each.id(), each.health(), each.diagnosis(), each.since(), false));

    assertThat(rows()).containsExactly(state + " blog");
    assertThat(status().rows().getFirst().problem().message().contains("it crashes"))
        .isEqualTo(state.equals("failing"));
  }

  @ParameterizedTest
  @CsvSource({"-1, 4, false", "-1, 6, true", "1, 6, false"})
  void anObjectThatNoControllerHasEverReadIsBrokenInTheEnd(
      int observed, int age, boolean isBroken) {
    JsonNode instance =
        yaml(
            "{apiVersion: example.com/v1, kind: Lab, metadata: {generation: 2, creationTimestamp: '%s'}, status: {observedGeneration: %d}}"
                .formatted(ago(age), observed));

    assertThat(Unhealthy.of(instance, HealthRules.BUILT_IN, NOW))
        .map(Unhealthy::isBroken)
        .contains(isBroken);
  }
}
