package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.REFUSED;
import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.custom;
import static dev.weir.e2e.deleting.Manifests.ifEnabled;
import static dev.weir.e2e.deleting.Manifests.inTeam;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.teamNamespace;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The guard judges what a chart drops as it judges a prune. */
class HelmUpgradeTest {
  private static final String ENABLED = "values: {enabled: true}";

  @AutoClose private final Fixture fixture = new Fixture();

  @Test
  void aTypoInAValuesKeyHoldsTheClaimUntilItIsApproved() {
    Owner app = fixture.owner(HELM_RELEASE, "app", ENABLED).deploy(ifEnabled(claim("data")));
    Tracked data = fixture.trackClaim("data");

    app.live().patch("spec: {values: {enabled: null, enabeld: true}}");

    app.awaitHolding(data, "DataLoss");
    app.awaitReleased("version", "2");
    fixture
        .weir("approve", "NAMESPACE/app", "--kind", "HelmRelease.helm.toolkit.fluxcd.io", "--yes")
        .ok();
    data.awaitDeleted();
  }

  @Test
  void deletingAnOptionalValuesConfigMapHoldsTheClaim() {
    LiveObject values =
        fixture.apply(object("v1", "ConfigMap", "values", "data: {values.yaml: 'enabled: true'}"));
    Owner app =
        fixture
            .owner(
                HELM_RELEASE,
                "app",
                "valuesFrom: [{kind: ConfigMap, name: values, optional: true}]")
            .deploy(ifEnabled(claim("data")));
    Tracked data = fixture.trackClaim("data");

    values.delete();

    // Weir may read the ConfigMap from a cache, so one run need not see that it is gone.
    Wait.until(
        "an upgrade", () -> app.live().reconcile().at("/status/history/0/version").asInt() > 1);
    app.awaitHolding(data, "DataLoss");
  }

  @Test
  void aChartThatRendersNothingHoldsEverything() {
    Owner app = fixture.deploy(HELM_RELEASE, "app", configMap("settings") + claim("data"));
    Tracked settings = fixture.track("ConfigMap", "settings");
    Tracked data = fixture.trackClaim("data");

    app.stageWithoutMarker("");
    fixture.push();

    app.awaitHolding(data, "EmptyInventory");
    app.awaitHolding(settings, "EmptyInventory");
  }

  @Test
  void holdsADroppedCrdThatHasObjects() {
    Owner app = fixture.deploy(HELM_RELEASE, "app", crd("Certificate", ""));
    Tracked definition = fixture.trackCrd("Certificate");
    Tracked certificate = fixture.create(custom("Certificate", "web"));

    app.change("");

    app.awaitHolding(definition, "DataLoss");
    certificate.assertKept();
  }

  @Test
  void holdsADroppedNamespaceThatHasAClaim() {
    Owner app = fixture.deploy(HELM_RELEASE, "app", teamNamespace());
    Tracked namespace = fixture.trackTeamNamespace();
    fixture.apply(inTeam(claim("files")));

    app.change("");

    app.awaitHolding(namespace, "DataLoss");
  }

  @Test
  void anEverydayRemovalGoesThroughAndAnEventNamesIt() {
    String staying = configMap("one") + configMap("two");
    Owner app = fixture.deploy(HELM_RELEASE, "app", staying + configMap("spare"));
    Tracked one = fixture.track("ConfigMap", "one");
    Tracked spare = fixture.track("ConfigMap", "spare");

    app.change(staying);

    spare.awaitDeleted();
    app.awaitNothingHeld();
    one.assertKept();
    app.live().awaitEvent(spare + " deleted");
  }

  @Test
  void aHoldOutlastsAnUpgradeAndARollbackAndCanBeApprovedWhileStalled() {
    Owner app =
        fixture
            .owner(
                HELM_RELEASE,
                "app",
                "{maxHistory: 2, upgrade: {remediation: {remediateLastFailure: true}}}")
            .deploy(claim("data"));
    Tracked data = fixture.trackClaim("data");
    app.change("");
    app.awaitHolding(data, "DataLoss");

    app.change(configMap("later"));
    app.awaitHolding(data, "DataLoss");

    app.stage(REFUSED);
    fixture.push();
    app.live().awaitCondition("Stalled", "True");
    app.live().awaitFailure("RollbackSucceeded");
    app.awaitHolding(data, "DataLoss");

    app.approve();
    data.awaitDeleted();
    app.awaitNothingHeld();
  }

  @Test
  void holdsOutlastARestartAndTheUpgradeAfterIt() {
    WeirProcess weir = fixture.startOwnWeir();
    String twelve = IntStream.range(10, 22).mapToObj(i -> configMap("old" + i)).collect(joining());
    Owner many = fixture.deploy(HELM_RELEASE, "many", twelve);
    Owner store = fixture.deploy(HELM_RELEASE, "store", claim("data"));
    Tracked old = fixture.track("ConfigMap", "old10");
    Tracked data = fixture.trackClaim("data");
    many.change("");
    store.change("");
    many.awaitHolding(old, "MassRemoval");
    store.awaitHolding(data, "DataLoss");

    weir.restart();
    many.live().reconcile();
    store.live().reconcile();

    many.awaitHolding(old, "MassRemoval");
    store.awaitHolding(data, "DataLoss");

    // With these, the held objects are less than half of the inventory.
    many.change(twelve.replace("old", "new") + twelve.replace("old", "more"));

    assertThat(many.awaitHolding(old, "MassRemoval").path("message").asText())
        .startsWith("Holding the prune of 12 objects");
  }

  @Test
  void creatingAChartsCrdsLeavesANewerCrdOfAnotherToolAlone() {
    String schema = "properties: {spec: {type: object, properties: {%s}}}";
    LiveObject definition =
        fixture.install(
            crd("Route", schema.formatted("host: {type: string}, auth: {type: string}")));
    JsonNode installed = definition.get().path("spec");
    LiveObject route =
        fixture.apply(
            object(
                "NAMESPACE.example.com/v1", "Route", "web", "spec: {host: web, auth: required}"));
    Owner app = fixture.owner(HELM_RELEASE, "app", "install: {crds: Create}");
    fixture.stage(
        app.folder() + "/crds/route.yaml", crd("Route", schema.formatted("host: {type: string}")));

    app.deploy("");

    assertThat(definition.get().path("spec")).isEqualTo(installed);
    assertThat(route.text("/spec/auth")).isEqualTo("required");
  }
}
