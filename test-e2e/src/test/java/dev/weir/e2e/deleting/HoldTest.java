package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.LiveObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The Hold object and {@code weir approve}, for every kind of owner. */
class HoldTest {
  private static final String HOLD = "weir.dev/v1alpha1/Hold";

  @AutoClose private final Fixture fixture = new Fixture();

  @ParameterizedTest
  @EnumSource
  void aHoldSaysWhatIsHeldAndGoesWithItOnApproval(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", claim("shop-data"));
    Tracked data = fixture.trackClaim("shop-data");

    app.change("");

    String message = app.awaitHolding(data, "DataLoss").path("message").asText();
    assertThat(message).startsWith("Holding the prune of 1 object");
    assertThat(message.lines().skip(1)).anyMatch(line -> line.contains(data.toString()));
    LiveObject hold = onlyHold();
    JsonNode spec = hold.get().path("spec");
    assertThat(spec.at("/owner/apiVersion").asText()).isEqualTo(app.live().text("/apiVersion"));
    assertThat(spec.at("/owner/kind").asText()).isEqualTo(app.live().text("/kind"));
    assertThat(spec.at("/owner/name").asText()).isEqualTo(app.live().name());
    assertThat(spec.path("reason").asText()).isEqualTo("DataLoss");
    assertThat(spec.path("summary").asText()).isNotEmpty();
    assertThat(spec.path("token").asText()).isNotEmpty();
    assertThat(spec.path("count").asInt()).isEqualTo(1);
    assertThat(spec.path("objects").findValuesAsText("object")).containsExactly(data.toString());
    assertThat(spec.at("/objects/0/detail").asText()).isNotEmpty();

    app.approve();

    data.awaitDeleted();
    hold.awaitGone();
    app.awaitNothingHeld();
  }

  @ParameterizedTest
  @EnumSource
  void aHoldThatSomebodyDeletesComesBackUntilTheCommitIsReverted(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", claim("shop-data"));
    Tracked data = fixture.trackClaim("shop-data");
    app.change("");
    app.awaitHolding(data, "DataLoss");
    LiveObject hold = onlyHold();

    hold.delete();

    hold.awaitExists();
    app.awaitHolding(data, "DataLoss");

    app.change(claim("shop-data"));

    hold.awaitGone();
    app.awaitNothingHeld();
    data.assertKept();
  }

  @ParameterizedTest
  @EnumSource
  void deletingTheOwnerRemovesItsHoldAndLeavesWhatWasHeld(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", claim("shop-data"));
    Tracked data = fixture.trackClaim("shop-data");
    app.change("");
    app.awaitHolding(data, "DataLoss");
    LiveObject hold = onlyHold();

    app.deleteByHand();

    hold.awaitGone();
    data.assertKept();
    assertThat(data.live().get().at("/metadata/ownerReferences")).isEmpty();
  }

  @Test
  void approveListsAllHoldsAndNeedsAKindOnlyForOwnersThatShareAName() {
    Owner plain = fixture.deploy(KUSTOMIZATION, "app", claim("plain"));
    Owner release = fixture.deploy(HELM_RELEASE, "app", claim("released"));
    Tracked plainData = fixture.trackClaim("plain");
    Tracked releasedData = fixture.trackClaim("released");
    plain.stage("");
    release.change("");
    plain.awaitHolding(plainData, "DataLoss");
    release.awaitHolding(releasedData, "DataLoss");

    assertThat(fixture.sandbox.list(HOLD))
        .map(hold -> hold.at("/metadata/name").asText())
        .containsExactlyInAnyOrder("kustomization-app", "helmrelease-app");
    // The kubeconfig's namespace is another, so this is a list of all namespaces.
    assertThat(fixture.weir("approve").ok())
        .containsSubsequence(plain.live().toString(), plainData.toString())
        .containsSubsequence(release.live().toString(), releasedData.toString());

    Command ambiguous = fixture.weir("approve", "NAMESPACE/app", "--yes");
    assertThat(ambiguous.exit()).isEqualTo(2);
    assertThat(ambiguous.err()).contains("--kind");

    fixture.weir("approve", "NAMESPACE/app", "--kind", "HelmRelease", "--yes").ok();
    releasedData.awaitDeleted();
    fixture.sandbox.object(HOLD, "helmrelease-app").awaitGone();
    plain.live().reconcile();
    plainData.assertKept();

    plain.approve();
    plainData.awaitDeleted();
  }

  @ParameterizedTest
  @CsvSource({
    "KUSTOMIZATION, KUSTOMIZATION",
    "KUSTOMIZATION, HELM_RELEASE",
    "HELM_RELEASE, HELM_RELEASE"
  })
  void approvingThePruneOfAChildDeletesTheClaimBehindIt(Owner.Kind ofParent, Owner.Kind ofChild) {
    Owner child = fixture.owner(ofChild, "child", "{}").stage(claim("data"));
    Owner parent = fixture.deploy(ofParent, "parent", child.manifest());
    child.awaitApplied();
    Tracked childItself = fixture.track(child.live());
    Tracked data = fixture.trackClaim("data");
    parent.change("");
    parent.awaitHolding(childItself, "DataLoss");
    data.assertKept();

    parent.approve();

    child.live().awaitGone();
    data.awaitDeleted();
  }

  /** Does not wait, since a Hold exists before its owner's condition tells of it. */
  private LiveObject onlyHold() {
    List<JsonNode> holds = fixture.sandbox.list(HOLD);
    assertThat(holds).hasSize(1);
    return fixture.sandbox.object(HOLD, holds.getFirst().at("/metadata/name").asText());
  }
}
