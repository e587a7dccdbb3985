package dev.weir.services.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.values.manifest.Key;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchScopeTest {
  private static final OwnerKind KIND = OwnerKind.HELM_RELEASE;
  private static final Query WHOLE =
      Query.all(ResourceType.SECRET, "").labelled(KIND.nameLabel()).onlyMetadata();
  private static final Key APP = new Key("team", "app");

  @Test
  void aShardStartsWithItsKnownOwners() {
    WatchScope.Policy policy = WatchScope.Policy.ofShard(() -> List.of(new Key("infra", "db")));

    Query query = new WatchScope(WHOLE, KIND, policy, "shop", APP).query();

    assertThat(query.namespace()).isEmpty();
    assertThat(query.labelSelector())
        .isEqualTo(
            "helm.toolkit.fluxcd.io/name in (app,db),helm.toolkit.fluxcd.io/namespace in (infra,team)");
  }

  @Test
  void growsToTheWholeQueryAndNeverShrinks() {
    WatchScope scope = new WatchScope(WHOLE, KIND, WatchScope.Policy.REMOTE, "shop", APP);

    for (int i = 0; i < 100; i++) {
      scope.cover("other", new Key("team", "app-" + i));
    }
    scope.cover("shop", APP);

    assertThat(scope.query()).isEqualTo(WHOLE);
    assertThat(scope.isByOwner()).isFalse();
  }

  @Test
  void aNameThatNoLabelCanHoldDoesNotSpoilTheSelector() {
    WatchScope scope = new WatchScope(WHOLE, KIND, WatchScope.Policy.REMOTE, "shop", APP);
    Query before = scope.query();

    scope.cover("shop", new Key("team", "x".repeat(64)));

    assertThat(scope.query()).isEqualTo(before);
  }

  @Test
  void keepsASelectorOtherThanTheOwnersLabel() {
    Query records = WHOLE.labelled("owner=helm");

    WatchScope scope = new WatchScope(records, KIND, WatchScope.Policy.REMOTE, "shop", APP);

    assertThat(scope.query().labelSelector()).isEqualTo("owner=helm");
    assertThat(scope.query().namespace()).isEqualTo("shop");
  }
}
