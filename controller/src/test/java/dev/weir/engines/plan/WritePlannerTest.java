package dev.weir.engines.plan;

import static dev.weir.engines.plan.FakeCluster.APPS;
import static dev.weir.engines.plan.FakeCluster.SHOP;
import static dev.weir.engines.plan.FakeCluster.entry;
import static dev.weir.engines.plan.FakeCluster.id;
import static dev.weir.engines.plan.FakeCluster.kustomization;
import static dev.weir.engines.plan.FakeCluster.wordOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritePlannerTest {
  private static final String MAP = "ConfigMap/ns/a";
  private static final Owner LAB =
      new Owner(OwnerKind.ofStack("example.com", "Lab"), new Key("ns", "lab"));
  private static final Map<String, Owner> OWNERS =
      Map.of("apps", APPS, "shop", SHOP, "lab", LAB, "other", kustomization("other"));
  private static final WritePlanner.Trial CHANGES = new WritePlanner.Trial.Accepted("data.key");
  private static final WritePlanner.Trial IMMUTABLE =
      new WritePlanner.Trial.Immutable(new WeirException("field is immutable"));

  private final FakeCluster cluster = new FakeCluster();

  private String step(
      Owner owner,
      boolean force,
      String object,
      String manifest,
      String digest,
      WritePlanner.Trial trial,
      OwnershipIndex.Entry... others) {
    WritePlanner.Write write =
        new WritePlanner.Write(
            id(object), new FakeCluster().add(object, manifest), digest, Location.of("a.yaml"));
    try {
      return wordOf(
          new WritePlanner(owner, force, cluster)
              .plan(
                  write,
                  cluster.get(id(object)),
                  new OwnershipIndex(List.of(others)),
                  () -> trial));
    } catch (WeirException e) {
      return WeirException.messageOf(e).lines().findFirst().orElseThrow();
    }
  }

  @Test
  void createsUpdatesOrLeavesAnObject() {
    assertThat(step(APPS, false, MAP, "", "ours", CHANGES)).isEqualTo("Create");

    cluster.add(MAP, "", APPS);
    assertThat(step(APPS, false, MAP, "", "ours", CHANGES)).isEqualTo("Update");
    assertThat(step(APPS, false, MAP, "", "ours", new WritePlanner.Trial.Accepted("")))
        .isEqualTo("UNCHANGED");
  }

  @ParameterizedTest
  @CsvSource({
    "ssa: IfNotPresent, other: value, SKIPPED",
    "other: value, reconcile: disabled, SKIPPED",
    "other: value, ssa: IfNotPresent, Update"
  })
  void skipsWhatAsksForIt(String onManifest, String onLive, String expected) {
    String control = "metadata: {annotations: {kustomize.toolkit.fluxcd.io/%s}}";
    cluster.add(MAP, control.formatted(onLive), APPS);

    assertThat(step(APPS, false, MAP, control.formatted(onManifest), "ours", CHANGES))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"'', '', true", "enabled, '', false", "'', Enabled, false"})
  void leavesOutFluxsControllersUnlessToldOtherwise(
      String onOwner, String onObject, boolean skipped) {
    ObjectNode manifest =
        cluster.add(
            "Deployment/flux-system/helm-controller",
            "metadata: {annotations: {weir.dev/apply-flux: '%s'}, labels: {app.kubernetes.io/part-of: flux, app.kubernetes.io/component: helm-controller}}"
                .formatted(onObject));

    assertThat(SkipRule.isReplacedFlux(Map.of(SkipRule.APPLY_FLUX, onOwner), manifest))
        .isEqualTo(skipped);
  }

  @ParameterizedTest(name = "{0} writes an object of {1}, which {2}")
  @CsvSource({
    "apps, other, wants lists, ours, CONTESTED",
    "apps, other, wants lists, theirs, SHARED",
    "apps, other, lists, ours, Update",
    "apps, other, failed lists, ours, CONTESTED",
    "apps, shop, applied lists, ours, CONTESTED",
    "apps, shop, applied, ours, Update",
    "apps, lab, wants lists, ours, CONTESTED",
    "lab, other, lists, ours, Update",
    "lab, other, wants lists, ours, it exists and belongs to Kustomization/ns/other",
    "lab, other, applied, ours, it exists and belongs to Kustomization/ns/other"
  })
  void leavesAnObjectToItsHolderWhileThatWantsIt(
      String owner, String holder, String state, String digest, String expected) {
    cluster.add(MAP, "", OWNERS.get(holder));

    assertThat(
            step(
                OWNERS.get(owner),
                false,
                MAP,
                "",
                digest,
                CHANGES,
                entry(OWNERS.get(holder), state, MAP)))
        .startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              Deployment/ns/a            |                                                          | Recreate
              Deployment/ns/a            | metadata: {annotations: {helm.sh/resource-policy: keep}} | field is immutable
              PersistentVolumeClaim/ns/a |                                                          | field is immutable
              Database/ns/a              |                                                          | field is immutable
          Secret/ns/a                |                                                          | field is immutable
          """)
  void aMoveReCreatesWhatCannotBeUpdatedUnlessItMayHoldData(
      String object, String yaml, String expected) {
    cluster.add(object, yaml, SHOP);

    assertThat(step(APPS, false, object, "", "ours", IMMUTABLE, entry(SHOP, "lists", object)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec: {prune: true}                                                              | Recreate
          spec: {prune: false}                                                             | field is immutable
          spec: {prune: true, suspend: true}                                               | field is immutable
          spec: {prune: true}, status: {conditions: [{type: PruneHeld, reason: MassRemoval}]} | field is immutable
          """)
  void aMoveReCreatesOnlyWhatTheFormerOwnerWouldPrune(String holder, String expected) {
    Owner other = cluster.addOwner("Kustomization/ns/other", holder, APPS, MAP);

    assertThat(step(APPS, false, MAP, "", "ours", IMMUTABLE, entry(other, "lists", MAP)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"Pending, '', true", "Pending, disk, false", "Bound, disk, false", "Lost, '', false"})
  void aClaimThatARollbackLeftIsReCreatedOnlyIfItWasNeverBound(
      String phase, String volume, boolean expected) {
    ObjectNode claim =
        cluster.add(
            "PersistentVolumeClaim/ns/a",
            "spec: {volumeName: '%s'}, status: {phase: %s}".formatted(volume, phase),
            SHOP);

    assertThat(new WritePlanner(SHOP, false, cluster).planRolledBack(claim).isPresent())
        .isEqualTo(expected);
  }

  @Test
  void anInstanceTakesNothingThatNoOwnerHasGivenUp() {
    cluster.add(MAP, "");

    assertThat(step(LAB, false, MAP, "", "ours", CHANGES)).contains("was not made by Lab/ns/lab");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ConfigMap/ns/a             | metadata: {annotations: {kustomize.toolkit.fluxcd.io/ssa: Merge}}
          CustomResourceDefinition/a |
          """)
  void aMergeOrACrdDoesNotClashWithARelease(String object, String manifest) {
    cluster.add(object, "", SHOP);

    assertThat(
            step(
                APPS, false, object, manifest, "ours", CHANGES, entry(SHOP, "wants lists", object)))
        .isEqualTo("Update");
  }

  @ParameterizedTest
  @CsvSource({
    "Job/ns/a, false, disabled, field is immutable",
    "Job/ns/a, true, disabled, Recreate",
    "Job/ns/a, false, enabled, Recreate",
    "PersistentVolumeClaim/ns/a, true, disabled, could destroy data",
    "PersistentVolumeClaim/ns/a, false, enabled, Recreate",
    "Namespace/a, true, disabled, could destroy data",
    "Database/ns/empty, true, disabled, Recreate",
    "Database/ns/orders, true, disabled, could destroy data"
  })
  void forceReCreatesDataOnlyIfTheObjectItselfSaysSo(
      String object, boolean specForce, String own, String expected) {
    cluster.add("Database/ns/orders", "", APPS);
    cluster.addDependent("PersistentVolumeClaim/ns/orders", "Database/ns/orders");
    cluster.add(object, "", APPS);

    assertThat(
            step(
                APPS,
                specForce,
                object,
                "metadata: {annotations: {kustomize.toolkit.fluxcd.io/force: %s}}".formatted(own),
                "ours",
                IMMUTABLE))
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "shop, helm-controller, true, true",
    "shop, helm-controller, false, false",
    "shop, kubectl, true, false",
    "shop apps, helm-controller, true, false",
    "nobody, helm-controller, true, false"
  })
  void createOverwritesOnlyTheReleasesOwnCrd(
      String labels, String schemaManager, boolean serverSide, boolean expected) {
    ObjectNode crd =
        cluster.add(
            "CustomResourceDefinition/a",
            "metadata: {managedFields: [{manager: %s, fieldsV1: {'f:spec': {'f:versions': {}}}}, {manager: cainjector, fieldsV1: {'f:spec': {'f:conversion': {}}}}]}"
                .formatted(schemaManager),
            Stream.of(labels.split(" ", -1))
                .filter(OWNERS::containsKey)
                .map(OWNERS::get)
                .toArray(Owner[]::new));

    assertThat(ChartCrdRule.mayOverwrite(SHOP, serverSide, crd)).isEqualTo(expected);
  }
}
