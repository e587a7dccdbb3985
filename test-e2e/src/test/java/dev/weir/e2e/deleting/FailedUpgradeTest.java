package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.REFUSED;
import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.secret;
import static dev.weir.e2e.deleting.Manifests.withMetadata;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.WeirProcess;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds, approvals and moves that meet a failure. */
class FailedUpgradeTest {
  private static final String ROLLS_BACK = "upgrade: {remediation: {remediateLastFailure: true}}";

  @AutoClose private final Fixture fixture = new Fixture();

  @Test
  void anApprovalThatWasNeverUsedDoesNotReleaseTheNextAccident() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", claim("data"));
    Tracked data = fixture.trackClaim("data");
    app.change("");
    app.awaitHolding(data, "DataLoss");
    app.stage("{broken");
    fixture.push();
    app.live().awaitFailure("BuildFailed");
    app.approve();
    app.change(claim("data"));
    app.awaitNothingHeld();

    app.change("");

    app.awaitHolding(data, "DataLoss");
  }

  @Test
  void theHoldOfAnUpgradeThatThenFailsStaysAndCanBeApproved() {
    Owner app = fixture.deploy(HELM_RELEASE, "app", claim("data"));
    Tracked data = fixture.trackClaim("data");

    app.stage(withMetadata(REFUSED, "annotations: {helm.sh/hook: post-upgrade}"));
    fixture.push();

    app.live().awaitCondition("Stalled", "True");
    app.live().reconcile();
    app.awaitHolding(data, "DataLoss");
    app.approve();
    data.awaitDeleted();
  }

  @Test
  void anObjectThatMovedIntoAnUpgradeThatIsRolledBackStaysTrackedOverARestart() {
    WeirProcess weir = fixture.startOwnWeir();
    Owner giver = fixture.deploy(KUSTOMIZATION, "giver", configMap("moving"));
    Owner app = fixture.owner(HELM_RELEASE, "app", ROLLS_BACK).deploy("");
    Tracked moving = fixture.track("ConfigMap", "moving");

    app.stage(configMap("moving") + claim("new") + REFUSED);
    giver.change("");
    app.live().awaitFailure("RollbackSucceeded");
    app.live().awaitCondition("Stalled", "True");
    weir.restart();
    app.live()
        .await(
            "be judged again",
            _ -> app.live().reconcile().toString().contains("RollbackSucceeded"));

    giver.awaitHandedTo(app, moving);
    app.deleteByHand();
    moving.awaitDeleted();
  }

  @Test
  void aClaimThatARolledBackUpgradeGotWrongDoesNotBlockItsFix() {
    Owner app = fixture.owner(HELM_RELEASE, "app", ROLLS_BACK).deploy("");
    String claim = claim("data").replace("spec: {", "spec: {storageClassName: CLASS, ");
    app.stage(claim.replace("CLASS", "fsat") + REFUSED);
    fixture.push();
    app.live().awaitFailure("RollbackSucceeded");
    app.live().awaitCondition("Stalled", "True");
    Tracked wrong = fixture.trackClaim("data");
    // No controller here releases the claim's protection.
    wrong.live().patch("metadata: {finalizers: null}");

    app.change(claim.replace("CLASS", "fast"));

    assertThat(wrong.live().text("/spec/storageClassName")).isEqualTo("fast");
  }

  @Test
  void anUninstallAsRemedyKeepsWhatAnEarlierUpgradeAdopted() {
    Owner app =
        fixture
            .owner(
                HELM_RELEASE,
                "app",
                "upgrade: {remediation: {strategy: uninstall, remediateLastFailure: true}}")
            .deploy("");
    Tracked login = fixture.create(secret("login"));
    app.change(secret("login"));

    app.stage(secret("login") + REFUSED);
    fixture.push();

    app.live().awaitEvent("Helm uninstall remediation");
    app.live().awaitCondition("Stalled", "True");
    login.assertKept();
  }
}
