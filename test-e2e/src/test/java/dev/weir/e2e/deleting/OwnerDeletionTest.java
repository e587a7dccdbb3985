package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.custom;
import static dev.weir.e2e.deleting.Manifests.inTeam;
import static dev.weir.e2e.deleting.Manifests.teamNamespace;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code kubectl delete} of an owner leaves what holds data, unless the owner says otherwise. */
class OwnerDeletionTest {
  private static final String OBJECTS = configMap("shop-settings") + claim("shop-data");

  @AutoClose private final Fixture fixture = new Fixture();

  @ParameterizedTest
  @EnumSource
  void deletesAConfigMapAndLeavesAClaimWithAWarning(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", OBJECTS);
    Tracked settings = fixture.track("ConfigMap", "shop-settings");
    Tracked data = fixture.trackClaim("shop-data");

    app.deleteByHand();

    settings.awaitDeleted();
    data.assertKept();
    // Otherwise the garbage collector of a real cluster would delete it.
    assertThat(data.live().get().at("/metadata/ownerReferences")).isEmpty();
    app.awaitWarningAbout(data);
  }

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void leavesANamespaceAndACrdThatHoldSomebodyElsesObjects(Owner.Kind kind) {
    Owner app = fixture.deploy(kind, "app", teamNamespace() + crd("Note", ""));
    Tracked namespace = fixture.trackTeamNamespace();
    Tracked definition = fixture.trackCrd("Note");
    fixture.apply(inTeam(claim("files")) + custom("Note", "theirs"));

    app.deleteByHand();

    namespace.assertKept();
    definition.assertKept();
    app.awaitWarningAbout(namespace);
    app.awaitWarningAbout(definition);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          KUSTOMIZATION  | spec: {deletionPolicy: Delete}
          KUSTOMIZATION  | metadata: {annotations: {weir.dev/prune-allow: PersistentVolumeClaim/NAMESPACE/shop-*}}
          KUSTOMIZATION  | metadata: {annotations: {weir.dev/prune-guard: disabled}}
          HELM_RELEASE   | metadata: {annotations: {weir.dev/prune-allow: PersistentVolumeClaim/NAMESPACE/shop-*}}
          HELM_RELEASE   | metadata: {annotations: {weir.dev/prune-guard: disabled}}
          STACK_INSTANCE | spec: {stack: {reclaimPolicy: Delete}}
          """)
  void deletesAClaimIfTheOwnerSaysSo(Owner.Kind kind, String permission) {
    Owner app = fixture.deploy(kind, "app", OBJECTS);
    Tracked data = fixture.trackClaim("shop-data");
    // An instance waits for its children to go, and no controller here would remove the finalizer.
    data.live().patch("metadata: {finalizers: null}");
    app.live().patch(fixture.fill(permission));

    app.deleteByHand();

    data.awaitDeleted();
  }

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void deletingAParentDeletesItsChildButLeavesTheChildsClaim(Owner.Kind ofChild) {
    Owner child = fixture.owner(ofChild, "child", "{}").stage(OBJECTS);
    Owner parent = fixture.deploy(KUSTOMIZATION, "parent", child.manifest());
    child.awaitApplied();
    Tracked settings = fixture.track("ConfigMap", "shop-settings");
    Tracked data = fixture.trackClaim("shop-data");

    parent.deleteByHand();

    child.live().awaitGone();
    settings.awaitDeleted();
    data.assertKept();
  }
}
