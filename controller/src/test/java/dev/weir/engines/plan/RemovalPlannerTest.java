package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.APPS;
import static dev.weir.engines.plan.FakeCluster.SHOP;
import static dev.weir.engines.plan.FakeCluster.entry;
import static dev.weir.engines.plan.FakeCluster.id;
import static dev.weir.engines.plan.FakeCluster.kustomization;
import static dev.weir.engines.plan.FakeCluster.wordOf;
import static dev.weir.engines.plan.FakeCluster.wordsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engines.release.ReleaseId;
import dev.weir.values.manifest.Key;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that keep an object before the guard is asked. */
class RemovalPlannerTest {
  private static final String MAP = "ConfigMap/ns/a";
  private static final Cause PRUNE = new Cause.Prune(100, false);
  private static final Owner OTHER = kustomization("other");

  private final FakeCluster cluster = new FakeCluster();

  private String step(Owner owner, Cause cause, String object, OwnershipIndex.Entry... others) {
    return wordOf(
        cluster.plan(owner, cause, PruneGuard.DEFAULT, List.of(others), object).steps().getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | apps       | Delete
          apps | other      | FOREIGN
          apps | nobody     | FOREIGN
          apps | apps shop  | Delete
          shop | shop       | Delete
          shop | shop other | FOREIGN
          shop | other      | FOREIGN
          """)
  void deletesOnlyWhatIsMarkedAsItsOwn(String owner, String marks, String expected) {
    Map<String, Owner> owners = Map.of("apps", APPS, "shop", SHOP, "other", OTHER);
    cluster.add(
        MAP,
        "",
        Stream.of(marks.split(" ", -1))
            .filter(owners::containsKey)
            .map(owners::get)
            .toArray(Owner[]::new));

    assertThat(step(owners.get(owner), PRUNE, MAP)).isEqualTo(expected);
  }

  @Test
  void aReleaseDoesNotDeleteWhatItNeverAnnotated() {
    SHOP.label(cluster.add(MAP, ""));

    assertThat(step(SHOP, PRUNE, MAP)).isEqualTo("FOREIGN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apps | annotations: {kustomize.toolkit.fluxcd.io/prune: Disabled}  | PROTECTED
          apps | labels: {kustomize.toolkit.fluxcd.io/reconcile: disabled}   | PROTECTED
          apps | annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}      | PROTECTED
          apps | annotations: {helm.sh/resource-policy: keep}                | Delete
          shop | annotations: {helm.sh/resource-policy: " Keep"}             | PROTECTED
          shop | annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}  | Delete
          """)
  void eachKindOfOwnerHeedsItsOwnProtection(String name, String metadata, String expected) {
    Owner owner = name.equals("apps") ? APPS : SHOP;
    cluster.add(MAP, "metadata: {" + metadata + "}", owner);

    assertThat(step(owner, PRUNE, MAP)).isEqualTo(expected);
  }

  @Test
  void neverDeletesFluxsNamespace() {
    cluster.add("Namespace/flux-system", "", APPS);

    assertThat(step(APPS, Cause.OwnerDeletion.DELETE_ALL, "Namespace/flux-system"))
        .isEqualTo("PROTECTED");
  }

  @Test
  void anAbsentObjectIsGoneOnlyIfItsKindIsServed() {
    assertThat(step(APPS, PRUNE, "Database/ns/a")).isEqualTo("GONE");

    cluster.unserved.add("Database");
    assertThat(step(APPS, PRUNE, "Database/ns/a")).isEqualTo("WAITING");
    assertThat(step(APPS, Cause.OwnerDeletion.DELETE_ALL, "Database/ns/a")).isEqualTo("ABANDONED");
  }

  @ParameterizedTest(name = "{0}: {1}, a claim {2}")
  @CsvSource({
    "wants, WAITING, WAITING",
    "wants lists, Transfer, Transfer",
    "lists, Delete, Hold",
    "applied, Delete, Hold",
    "applied lists, Transfer, Transfer",
    "pending, WAITING, Hold",
    "pending lists, Transfer, Transfer",
    "failed, WAITING, Hold",
    "wants lists forbidden, Delete, Hold"
  })
  void keepsWhatAnotherOwnerWantsOrMayWant(String other, String ofConfigMap, String ofClaim) {
    String claim = "PersistentVolumeClaim/ns/a";
    cluster.add(MAP, "", APPS);
    cluster.add(claim, "", APPS);

    assertThat(step(APPS, PRUNE, MAP, entry(SHOP, other, MAP))).isEqualTo(ofConfigMap);
    assertThat(step(APPS, PRUNE, claim, entry(SHOP, other, claim))).isEqualTo(ofClaim);
  }

  @ParameterizedTest
  @CsvSource({"wants lists, FOREIGN", "applied, FOREIGN", "lists, WAITING"})
  void forgetsAnothersObjectOnlyIfThatOwnerWillNotHandItOver(String holder, String expected) {
    cluster.add(MAP, "", OTHER);

    assertThat(step(APPS, PRUNE, MAP, entry(OTHER, holder, MAP))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"lists, Delete", "wants lists, WAITING", "failed lists, WAITING"})
  void nothingWaitsForAFailingOwnerThatItsParentHasDropped(String parent, String expected) {
    cluster.add(MAP, "", APPS);
    OwnershipIndex index =
        new OwnershipIndex(
            List.of(entry(OTHER, parent, "HelmRelease/ns/shop"), entry(SHOP, "pending", MAP)));

    assertThat(
            step(
                APPS,
                PRUNE,
                MAP,
                index
                    .withoutDoubtsOf(index.droppedOwners(List.of()))
                    .entries()
                    .toArray(OwnershipIndex.Entry[]::new)))
        .isEqualTo(expected);
  }

  @Test
  void remediationForgetsAnAdoptedObjectAndKeepsTheChildThatAdoptedOne() {
    Cause remediation = new Cause.Remediation(_ -> false, true);
    String adopted = "metadata: {annotations: {weir.dev/adopted: 'true'}}";
    cluster.add(MAP, adopted, SHOP);
    assertThat(step(SHOP, remediation, MAP)).isEqualTo("PROTECTED");

    Owner child = cluster.addOwner("HelmRelease/ns/child", "", SHOP, "Secret/ns/login");
    assertThat(step(SHOP, remediation, "HelmRelease/ns/child")).isEqualTo("Delete");
    cluster.add("Secret/ns/login", adopted, child);
    assertThat(step(SHOP, remediation, "HelmRelease/ns/child")).isEqualTo("WAITING");
  }

  @Test
  void forgetsAnObjectThatItsHolderHasPutOnHold() {
    cluster.add(MAP, "", OTHER);
    cluster.add("Hold/ns/kustomization-other", "spec: {objects: [{object: ConfigMap/ns/a}]}");

    assertThat(step(APPS, PRUNE, MAP, entry(OTHER, "lists", MAP))).isEqualTo("FOREIGN");
  }

  @Test
  void handsAnObjectToTheOwnerThatHasTakenItAlready() {
    cluster.add(MAP, "", SHOP, OTHER);

    Plan plan =
        cluster.plan(
            SHOP,
            PRUNE,
            PruneGuard.DEFAULT,
            List.of(entry(APPS, "wants lists", MAP), entry(OTHER, "wants lists", MAP)),
            MAP);

    assertThat(plan.steps(Step.Transfer.class).getFirst().heir().owner()).isEqualTo(OTHER);
  }

  @ParameterizedTest
  @CsvSource({"wants, WAITING, PROTECTED", "failed, WAITING, ABANDONED", "none, Delete, Delete"})
  void allowsForItsOwnNextSpec(String next, String onPrune, String onDeletion) {
    cluster.add(MAP, "", APPS);

    assertThat(step(APPS, PRUNE, MAP, entry(APPS, next, MAP))).isEqualTo(onPrune);
    assertThat(step(APPS, Cause.OwnerDeletion.LEAVE_DATA, MAP, entry(APPS, next, MAP)))
        .isEqualTo(onDeletion);
  }

  @Test
  void aRenamedHelmReleaseDoesNotHandObjectsBackToItsFormerSelf() {
    cluster.add(MAP, "", SHOP);
    OwnershipIndex.Entry former =
        new OwnershipIndex.Entry(
            new Owner(OwnerKind.HELM_RELEASE, new Key("ns", "former")),
            new DesiredState.Applied(),
            Set.of(id(MAP)),
            Optional.of(new ReleaseId("shop", "ns", "ns")),
            _ -> true);

    assertThat(step(SHOP, PRUNE, MAP, former)).isEqualTo("Delete");
  }

  @ParameterizedTest
  @CsvSource({
    "ConfigMap/ns/a, true, true, WAITING",
    "ConfigMap/ns/a, false, false, Delete",
    "PersistentVolumeClaim/ns/a, true, true, WAITING",
    "PersistentVolumeClaim/ns/a, false, false, WAITING",
    "PersistentVolumeClaim/ns/a, false, true, Delete"
  })
  void remediationKeepsWhatIsOlderThanTheReleaseAndData(
      String object, boolean existedBefore, boolean neverWorked, String expected) {
    cluster.add(object, "", SHOP);

    assertThat(step(SHOP, new Cause.Remediation(_ -> existedBefore, neverWorked), object))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Secret/ns/a, true, WAITING",
    "Secret/ns/a, false, Delete",
    "Database/ns/a, true, WAITING",
    "Deployment/ns/a, true, Delete",
    "RoleBinding/ns/a, true, Delete",
    "PersistentVolumeClaim/ns/a, true, WAITING",
    "PersistentVolumeClaim/ns/a, false, WAITING"
  })
  void aReinstallKeepsDataAndWhatCanBeUpdatedInPlace(
      String object, boolean renderedAgain, String expected) {
    cluster.add(object, "", SHOP);

    assertThat(
            step(
                SHOP,
                new Cause.Reinstall(Set.of(id(renderedAgain ? object : "ConfigMap/ns/other"))),
                object))
        .isEqualTo(expected);
    assertThat(step(SHOP, new Cause.Reinstall(Set.of()), object))
        .as("for an empty release")
        .isEqualTo("WAITING");
  }

  @ParameterizedTest
  @CsvSource({
    "Job/ns/a, false, Delete",
    "PersistentVolumeClaim/ns/a, false, Delete",
    "PersistentVolumeClaim/ns/a, true, ABANDONED"
  })
  void aHookIsDeletedByNameUnlessItHoldsOlderData(
      String object, boolean mayHoldData, String expected) {
    cluster.add(object, "");

    assertThat(step(SHOP, new Cause.HookCleanUp(mayHoldData), object)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Kustomization/ns/k | spec: {prune: true}                                    | LEAVE_DATA
          Kustomization/ns/k | spec: {prune: false}                                   | ORPHAN_ALL
          Kustomization/ns/k | spec: {prune: true, deletionPolicy: MirrorPrune}       | LEAVE_DATA
          Kustomization/ns/k | spec: {deletionPolicy: Delete}                         | DELETE_ALL
          Kustomization/ns/k | spec: {deletionPolicy: Delete, suspend: true}          | ORPHAN_ALL
          Kustomization/ns/k | spec: {deletionPolicy: WaitForTermination}             | LEAVE_DATA
          Kustomization/ns/k | spec: {prune: true, deletionPolicy: Orphan}            | ORPHAN_ALL
          HelmRelease/ns/h   | spec: {}                                               | LEAVE_DATA
          HelmRelease/ns/h   | spec: {suspend: true}                                  | ORPHAN_ALL
          Lab/ns/l           | status: {reclaimPolicy: Delete}                        | LEAVE_DATA
          Lab/ns/l           | status: {reclaimPolicy: Retain}                        | ORPHAN_ALL
          Lab/ns/l           | status: {reclaimPolicy: Delete}, spec: {stack: {reclaimPolicy: Delete}} | DELETE_ALL
          """)
  void dataGoesWithAnOwnerOnlyIfThatIsWrittenOut(
      String owner, String yaml, Cause.OwnerDeletion expected) {
    assertThat(Cause.OwnerDeletion.of(cluster.add(owner, yaml))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "ORPHAN_ALL, PROTECTED, PROTECTED",
    "LEAVE_DATA, Delete, ABANDONED",
    "DELETE_ALL, Delete, Delete"
  })
  void anOwnersDeletionFollowsItsPolicy(
      Cause.OwnerDeletion policy, String ofConfigMap, String ofClaim) {
    cluster.add(MAP, "", APPS);
    cluster.add("PersistentVolumeClaim/ns/a", "", APPS);

    assertThat(
            wordsOf(
                cluster.plan(
                    APPS,
                    policy,
                    PruneGuard.DEFAULT,
                    List.of(),
                    MAP,
                    "PersistentVolumeClaim/ns/a")))
        .containsExactly(ofConfigMap, ofClaim);
  }

  @Test
  void theDigestTellsPlansApartButNotTheirOrder() {
    cluster.add(MAP, "", APPS);
    cluster.add("Secret/ns/b", "", APPS);
    String digest = cluster.prune(MAP, "Secret/ns/b").digest();

    assertThat(cluster.prune("Secret/ns/b", MAP).digest()).isEqualTo(digest);
    cluster.add(MAP, "", OTHER);
    assertThat(cluster.prune(MAP, "Secret/ns/b").digest()).isNotEqualTo(digest);
  }
}
