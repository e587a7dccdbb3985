package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.APPS;
import static dev.weir.engines.plan.FakeCluster.SHOP;
import static dev.weir.engines.plan.FakeCluster.entry;
import static dev.weir.engines.plan.FakeCluster.id;
import static dev.weir.engines.plan.FakeCluster.ids;
import static dev.weir.engines.plan.FakeCluster.kustomization;
import static dev.weir.engines.plan.FakeCluster.wordsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engines.release.ReleaseId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the guard holds, and what it lets through. */
class GuardTest {
  private static final String CLAIM = "PersistentVolumeClaim/ns/data";
  private static final String CHILD = "Kustomization/ns/child";
  private static final Cause PRUNE = new Cause.Prune(100, false);

  private final FakeCluster cluster = new FakeCluster();

  private String[] configMaps(String pattern, int count) {
    String[] names =
        IntStream.range(0, count)
            .mapToObj(i -> "ConfigMap/ns/" + pattern.formatted(i))
            .toArray(String[]::new);
    Stream.of(names).forEach(name -> cluster.add(name, "", APPS));
    return names;
  }

  @ParameterizedTest(name = "{0} of {1}, found to be a mass before: {2}")
  @CsvSource({
    "9, 10, false,",
    "10, 20, false,",
    "10, 19, false, MassRemoval",
    "51, 100, false, MassRemoval",
    "50, 100, false,",
    "10, 100, true, MassRemoval",
    "9, 100, true,"
  })
  void holdsMoreThanHalfFromTenOn(int removed, int inventory, boolean wasMass, String reason) {
    Plan plan =
        cluster.plan(
            APPS,
            new Cause.Prune(inventory, wasMass),
            PruneGuard.DEFAULT,
            List.of(),
            configMaps("old%d", removed));

    assertThat(plan.held().map(held -> held.reason().toString()).orElse(null)).isEqualTo(reason);
    assertThat(wordsOf(plan)).containsOnly(reason == null ? "Delete" : "Hold");
  }

  @Test
  void holdsAPruneThatLeavesNothing() {
    assertThat(
            MassRemovalRule.check(
                PruneGuard.DEFAULT,
                new Cause.Prune(1, false),
                ids("ConfigMap/ns/a"),
                Set.of(),
                _ -> 0,
                0))
        .map(MassRemovalRule.Verdict::reason)
        .contains(HoldReason.EMPTY_INVENTORY);
  }

  @ParameterizedTest
  @CsvSource({"7gk2m9h4bt, ff86dc5t2g, false", "production, productive, true"})
  void aNewHashOfAGeneratedConfigMapRemovesNothing(String before, String after, boolean held) {
    assertThat(
            MassRemovalRule.check(
                    PruneGuard.DEFAULT,
                    new Cause.Prune(12, false),
                    ids(configMaps("c%d-" + before, 12)),
                    Set.copyOf(ids(configMaps("c%d-" + after, 12))),
                    _ -> 0,
                    0)
                .isPresent())
        .isEqualTo(held);
  }

  @Test
  void anOwnersDeletionAndARemediationAreNoMassRemoval() {
    for (Cause cause :
        List.of(Cause.OwnerDeletion.LEAVE_DATA, new Cause.Remediation(_ -> false, false))) {
      assertThat(
              wordsOf(
                  cluster.plan(APPS, cause, PruneGuard.DEFAULT, List.of(), configMaps("c%d", 20))))
          .containsOnly("Delete");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PersistentVolumeClaim/ns/a |                                                            | Hold
          PersistentVolume/a         |                                                            | Hold
          PersistentVolumeClaim/ns/a | metadata: {annotations: {weir.dev/prune-guard: disabled}}  | Delete
          PersistentVolumeClaim/ns/a | metadata: {deletionTimestamp: now}                         | Delete
          StatefulSet/ns/a           | spec: {volumeClaimTemplates: [{}]}                         | Delete
          StatefulSet/ns/a           | spec: {volumeClaimTemplates: [{}], persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}} | Hold
          StatefulSet/ns/a           | spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}} | Delete
          Deployment/ns/a            |                                                            | Delete
          Database/ns/a              |                                                            | Delete
          """)
  void holdsVolumes(String object, String yaml, String expected) {
    cluster.add(object, yaml, APPS);

    assertThat(wordsOf(cluster.prune(object))).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Secret/old/theirs                   |                                                      | Hold
          Database/old/theirs                 |                                                      | Hold
          PersistentVolumeClaim/old/data      | metadata: {ownerReferences: [{kind: X, name: x}]}    | Hold
          Kustomization/old/team              | metadata: {ownerReferences: [{kind: X, name: x}]}    | Hold
          Pod/old/web-1                       | metadata: {ownerReferences: [{kind: X, name: x}]}    | Delete
          Secret/old/going                    | metadata: {deletionTimestamp: now}                   | Delete
          Job/old/migrate                     | metadata: {annotations: {helm.sh/hook: pre-install}} | Delete
          ServiceAccount/old/default          |                                                      | Delete
          ConfigMap/old/kube-root-ca.crt      |                                                      | Delete
          Lease/old/leader                    |                                                      | Delete
          Secret/old/sh.helm.release.v1.a.v1  |                                                      | Delete
          Secret/elsewhere/theirs             |                                                      | Delete
          """)
  void holdsANamespaceWithWhatSomeoneElseMade(String content, String yaml, String expected) {
    cluster.add("Namespace/old", "", APPS);
    cluster.add("ConfigMap/old/own", "", APPS);
    cluster.add(content, yaml);

    assertThat(wordsOf(cluster.prune("Namespace/old", "ConfigMap/old/own")))
        .containsExactly(expected, "Delete");
  }

  @ParameterizedTest
  @CsvSource({"wants, Hold", "applied lists, Hold", "lists, Delete", "wants forbidden, Delete"})
  void holdsANamespaceInWhichAnotherOwnerWantsSomething(String other, String expected) {
    cluster.add("Namespace/old", "", APPS);

    assertThat(
            wordsOf(
                cluster.plan(
                    APPS,
                    PRUNE,
                    PruneGuard.DEFAULT,
                    List.of(entry(SHOP, other, "Secret/old/a")),
                    "Namespace/old")))
        .containsExactly(expected);
  }

  @Test
  void holdsTheNamespaceAndTheCrdOfWhatStays() {
    String crd = "CustomResourceDefinition/databases.example.com";
    cluster.add("Namespace/old", "", APPS);
    cluster.add(crd, "spec: {group: example.com, names: {kind: Database}}", APPS);
    cluster.add("Database/old/a", "", APPS);
    String[] all = {"Namespace/old", crd, "Database/old/a"};
    assertThat(wordsOf(cluster.prune(all))).containsOnly("Delete");
    assertThat(cluster.prune(crd).steps().getFirst().reason())
        .isEqualTo("defines Database/old/a, which is not being pruned");

    assertThat(
            wordsOf(
                cluster.plan(
                    APPS,
                    PRUNE,
                    PruneGuard.DEFAULT,
                    List.of(entry(SHOP, "failed", "Database/old/a")),
                    all)))
        .containsExactly("Hold", "Hold", "WAITING");

    cluster.addDependent("PersistentVolumeClaim/old/data", "Database/old/a");
    assertThat(wordsOf(cluster.prune(all))).containsOnly("Hold");
  }

  @ParameterizedTest
  @CsvSource({
    "Database/ns/a PersistentVolumeClaim/ns/data, Hold",
    "Database/ns/a StatefulSet/ns/a PersistentVolumeClaim/ns/data, Hold",
    "ConfigMap/ns/a PersistentVolumeClaim/ns/data, Hold",
    "Lab/cluster-wide Namespace/team Secret/team/a, Delete",
    "Lab/cluster-wide PersistentVolume/data, Hold",
    "Deployment/ns/a Pod/ns/a PersistentVolumeClaim/ns/scratch, Delete",
    "Database/ns/a Secret/ns/login, Delete"
  })
  void followsOwnerReferencesDownToData(String chain, String expected) {
    String[] names = chain.split(" ", -1);
    cluster.add(names[0], "", APPS);
    IntStream.range(1, names.length).forEach(i -> cluster.addDependent(names[i], names[i - 1]));

    assertThat(wordsOf(cluster.prune(names[0]))).containsExactly(expected);
  }

  @Test
  void holdsACustomResourceThatOwnsANamespaceWithData() {
    cluster.add("Lab/tenant", "", APPS);
    cluster.addDependent("Namespace/team", "Lab/tenant");
    cluster.add("PersistentVolumeClaim/team/files", "");

    assertThat(cluster.prune("Lab/tenant").steps().getFirst().reason())
        .isEqualTo("takes along Namespace/team, which holds PersistentVolumeClaim/team/files");
  }

  @ParameterizedTest
  @CsvSource({"Namespace/old, Hold", "Database/ns/a, Hold", "ConfigMap/ns/a, Delete"})
  void assumesTheWorstOfWhatItMayNotList(String object, String expected) {
    cluster.forbidden.add("PersistentVolumeClaim");
    cluster.add(object, "", APPS);

    assertThat(wordsOf(cluster.prune(object))).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Kustomization/ns/c | spec: {prune: true}                          | Hold   | Delete
          Kustomization/ns/c | spec: {prune: false}                         | Delete | Delete
          Kustomization/ns/c | spec: {deletionPolicy: Delete}               | Hold   | ABANDONED
          Kustomization/ns/c | spec: {prune: true, kubeConfig: {}}          | Hold   | Delete
          HelmRelease/ns/c   | spec: {}                                     | Hold   | Delete
          HelmRelease/ns/c   | spec: {suspend: true}                        | Delete | Delete
          Lab/ns/c           | status: {stack: a/b, reclaimPolicy: Delete}  | Hold   | Delete
          Lab/ns/c           | status: {stack: a/b, reclaimPolicy: Retain}  | Delete | Delete
          """)
  void followsAChildOwnerToItsClaim(String child, String yaml, String onPrune, String onDeletion) {
    cluster.addOwner(child, yaml, APPS, CLAIM);

    assertThat(wordsOf(cluster.prune(child))).containsExactly(onPrune);
    Plan deletion =
        cluster.plan(APPS, Cause.OwnerDeletion.LEAVE_DATA, PruneGuard.DEFAULT, List.of(), child);
    assertThat(wordsOf(deletion)).containsExactly(onDeletion);
    assertThat(deletion.steps(Step.Delete.class)).allMatch(step -> step.allowed().isEmpty());
  }

  @Test
  void aClaimThatAChildWouldNotDeleteHoldsNothing() {
    Owner child = cluster.addOwner(CHILD, "spec: {prune: true}", APPS, CLAIM);
    Plan renamed =
        cluster.plan(APPS, PRUNE, PruneGuard.DEFAULT, List.of(entry(SHOP, "wants", CLAIM)), CHILD);
    assertThat(renamed.steps())
        .containsExactly(new Step.Delete(id(CHILD), "no owner wants it", List.of()));

    cluster.add(CLAIM, "metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: disabled}}", child);
    assertThat(wordsOf(cluster.prune(CHILD))).containsExactly("Delete");
  }

  @ParameterizedTest
  @CsvSource({"8, Hold", "50, Delete"})
  void weighsAChildAgainstTheChildrenThatStay(int siblings, String expected) {
    cluster.addOwner(CHILD, "spec: {prune: true}", APPS, configMaps("c%d", 11));
    Owner sibling = kustomization("sibling");
    OwnershipIndex index =
        new OwnershipIndex(
            List.of(
                new OwnershipIndex.Entry(
                    sibling,
                    new DesiredState.Applied(),
                    Set.copyOf(ids(configMaps("s%d", siblings))))));

    Plan plan =
        new RemovalPlanner(APPS, Optional.empty(), true, PruneGuard.DEFAULT, cluster, () -> index)
            .plan(new Cause.Prune(2, false), ids(CHILD), Set.of(sibling.id()));

    assertThat(wordsOf(plan)).containsExactly(expected);
  }

  @Test
  void aNamespaceWaitsForContentsThatAnotherOwnerIsAboutToPrune() {
    cluster.add("Namespace/old", "", APPS);
    cluster.add("Secret/old/a", "", SHOP);
    OwnershipIndex.Entry parent = entry(kustomization("parent"), "lists", "HelmRelease/ns/shop");

    for (List<OwnershipIndex.Entry> others :
        List.of(
            List.of(entry(SHOP, "lists", "Secret/old/a")),
            List.of(entry(SHOP, "wants lists", "Secret/old/a"), parent))) {
      Plan plan = cluster.plan(APPS, PRUNE, PruneGuard.DEFAULT, others, "Namespace/old");
      assertThat(wordsOf(plan)).containsExactly("WAITING");
      assertThat(plan.held()).isEmpty();
      assertThat(
              wordsOf(
                  cluster.plan(
                      APPS,
                      Cause.OwnerDeletion.LEAVE_DATA,
                      PruneGuard.DEFAULT,
                      others,
                      "Namespace/old")))
          .containsExactly("ABANDONED");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ConfigMap/ns/values      |                                                   | Hold
          Secret/ns/values         |                                                   | Delete
          HelmChart/charts/shop    |                                                   | Hold
          ServiceAccount/ns/tenant |                                                   | Hold
          RoleBinding/ns/a         | subjects: [{kind: ServiceAccount, name: tenant}]  | Hold
          RoleBinding/ns/a         | subjects: [{kind: ServiceAccount, name: other}]   | Delete
          """)
  void holdsWhatAHeldOwnerNeeds(String object, String yaml, String expected) {
    String spec =
        "spec: {serviceAccountName: tenant, valuesFrom: [{kind: ConfigMap, name: values}], chartRef: {kind: HelmChart, namespace: charts, name: shop}}";
    cluster.add(object, yaml, APPS);
    cluster.addOwner("HelmRelease/ns/shop", spec, APPS, CLAIM);
    assertThat(wordsOf(cluster.prune("HelmRelease/ns/shop", object)))
        .containsExactly("Hold", expected);

    cluster.addOwner("HelmRelease/ns/shop", spec, APPS);
    assertThat(wordsOf(cluster.prune("HelmRelease/ns/shop", object))).containsOnly("Delete");
  }

  @Test
  void holdsTheNamespaceInWhichAReleaseIsStored() {
    cluster.add("Namespace/helm", "", APPS);
    OwnershipIndex.Entry release =
        new OwnershipIndex.Entry(
            SHOP,
            new DesiredState.Applied(),
            Set.of(),
            Optional.of(new ReleaseId("shop", "ns", "helm")),
            _ -> true);

    assertThat(
            wordsOf(
                cluster.plan(APPS, PRUNE, PruneGuard.DEFAULT, List.of(release), "Namespace/helm")))
        .containsExactly("Hold");
  }

  @Test
  void holdsAStackWithItsHeldInstance() {
    cluster.add("Stack/ns/lab", "status: {instanceKind: Lab.example.com}", APPS);
    cluster.addOwner("Lab/ns/a", "status: {stack: ns/lab, reclaimPolicy: Delete}", APPS, CLAIM);

    assertThat(wordsOf(cluster.prune("Stack/ns/lab", "Lab/ns/a"))).containsOnly("Hold");
    assertThat(wordsOf(cluster.prune("Stack/ns/lab"))).containsExactly("Delete");
  }

  @ParameterizedTest
  @CsvSource({"ConfigMap/ns/a, Delete", "Lab/ns/a, Hold"})
  void anOwnerThatCannotBeReadHoldsOnlyCustomResources(String object, String expected) {
    cluster.add(object, "", APPS);
    cluster.add("Database/ns/theirs", "");
    cluster.addDependent(CLAIM, "Database/ns/theirs");
    cluster.forbidden.add("Database");

    assertThat(wordsOf(cluster.prune(object))).containsExactly(expected);
  }

  @Test
  void countsWhatAChildTakesAlong() {
    cluster.addOwner(CHILD, "spec: {prune: true}", APPS, configMaps("c%d", 11));

    Plan plan = cluster.plan(APPS, new Cause.Prune(2, false), PruneGuard.DEFAULT, List.of(), CHILD);

    assertThat(plan.held().orElseThrow().summary()).startsWith("12 objects would go");
    assertThat(plan.steps()).containsExactly(new Step.Hold(id(CHILD), "takes 11 more along"));
  }

  @Test
  void anApprovalReleasesTheseVeryObjectsAndTheDataBehindThem() {
    cluster.addOwner(CHILD, "spec: {prune: true}", APPS, CLAIM);
    PruneGuard approved =
        PruneGuard.DEFAULT.tunedBy(
            Map.of(PruneGuard.APPROVAL, cluster.prune(CHILD).held().orElseThrow().token()));

    assertThat(
            cluster
                .plan(APPS, PRUNE, approved, List.of(), CHILD)
                .steps(Step.Delete.class)
                .getFirst()
                .allowed())
        .containsExactly(CLAIM);

    cluster.addOwner(CHILD, "metadata: {uid: later}, spec: {prune: true}", APPS, CLAIM);
    assertThat(wordsOf(cluster.plan(APPS, PRUNE, approved, List.of(), CHILD)))
        .containsExactly("Hold");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          weir.dev/prune-allow | PersistentVolumeClaim/ns/data            | Delete
          weir.dev/prune-allow | Namespace/a, PersistentVolumeClaim/ns/d* | Delete
          weir.dev/prune-allow | Kustomization/ns/child                   | Delete
          weir.dev/prune-allow | PersistentVolumeClaim/ns/d               | Hold
          weir.dev/prune-guard | Disabled                                 | Delete
          weir.dev/deletion-allow | *                                     | Hold
          """)
  void anAnnotationApprovesAhead(String key, String value, String expected) {
    cluster.addOwner(CHILD, "spec: {prune: true}", APPS, CLAIM);

    assertThat(
            wordsOf(
                cluster.plan(
                    APPS, PRUNE, PruneGuard.DEFAULT.tunedBy(Map.of(key, value)), List.of(), CHILD)))
        .containsExactly(expected);
  }
}
