package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.ifEnabled;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.withMetadata;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static dev.weir.e2e.deleting.Owner.Kind.STACK_INSTANCE;

import dev.weir.e2e.deleting.Fixture.Tracked;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An object that passes from one owner to another keeps its UID. */
class MoveTest {
  private static final String MOVING = configMap("shop-settings") + claim("shop-data");

  @AutoClose private final Fixture fixture = new Fixture();

  static Stream<Arguments> everyPairOfKinds() {
    return Stream.of(Owner.Kind.values())
        .flatMap(from -> Stream.of(Owner.Kind.values()).map(to -> Arguments.of(from, to)));
  }

  @ParameterizedTest
  @MethodSource("everyPairOfKinds")
  void objectsMoveInOneCommit(Owner.Kind from, Owner.Kind to) {
    Owner giver = fixture.deploy(from, "giver", MOVING);
    Owner taker = fixture.deploy(to, "taker", "");
    Tracked[] moving = trackMoving();

    giver.stage("");
    taker.stage(MOVING);
    fixture.push();

    giver.awaitHandedTo(taker, moving);
  }

  @ParameterizedTest
  @EnumSource
  void objectsMoveToAHelmReleaseThatTheSameCommitAdds(Owner.Kind from) {
    Owner giver = fixture.deploy(from, "giver", MOVING);
    Owner parent = fixture.deploy(KUSTOMIZATION, "parent", "");
    Tracked[] moving = trackMoving();

    giver.stage("");
    Owner taker = fixture.owner(HELM_RELEASE, "taker", "{}").stage(MOVING);
    parent.stage(taker.manifest());
    fixture.push();

    giver.awaitHandedTo(taker, moving);
  }

  @Test
  void objectsMoveToAHelmReleaseThatDependsOnTheGiver() {
    String enabled = "values: {enabled: true}";
    Owner giver = fixture.owner(HELM_RELEASE, "giver", "{}").stage(ifEnabled(MOVING));
    Owner taker =
        fixture.owner(HELM_RELEASE, "taker", "dependsOn: [{name: giver}]").stage(ifEnabled(MOVING));
    Owner parent =
        fixture.deploy(KUSTOMIZATION, "parent", giver.manifest(enabled) + taker.manifest());
    taker.awaitApplied();
    Tracked[] moving = trackMoving();

    parent.change(giver.manifest() + taker.manifest(enabled));

    giver.awaitHandedTo(taker, moving);
  }

  @ParameterizedTest
  @EnumSource(names = {"KUSTOMIZATION", "HELM_RELEASE"})
  void objectsMoveToAHelmReleaseWhoseValuesAreAConfigMapInGit(Owner.Kind from) {
    String values =
        withMetadata(
            object("v1", "ConfigMap", "values", "data: {values.yaml: 'enabled: false'}"),
            "labels: {reconcile.fluxcd.io/watch: Enabled}");
    Owner giver = fixture.deploy(from, "giver", MOVING);
    Owner taker =
        fixture
            .owner(HELM_RELEASE, "taker", "valuesFrom: [{kind: ConfigMap, name: values}]")
            .stage(ifEnabled(MOVING));
    Owner parent = fixture.deploy(KUSTOMIZATION, "parent", values + taker.manifest());
    taker.awaitApplied();
    Tracked[] moving = trackMoving();

    giver.stage("");
    parent.change(values.replace("false", "true") + taker.manifest());

    giver.awaitHandedTo(taker, moving);
  }

  @Test
  void objectsThatTwoChartsRenderStayWhenTheLastToWriteThemDropsThem() {
    Owner first = fixture.deploy(HELM_RELEASE, "first", MOVING);
    Tracked[] shared = trackMoving();
    Owner last = fixture.deploy(HELM_RELEASE, "last", MOVING);

    last.change("");

    last.awaitHandedTo(first, shared);
  }

  @Test
  void aStacksChildrenMoveToAKustomizationThatAddedThemInAnEarlierCommit() {
    Owner giver = fixture.deploy(STACK_INSTANCE, "giver", MOVING);
    Owner taker = fixture.deploy(KUSTOMIZATION, "taker", "");
    Tracked[] moving = trackMoving();

    taker.change(MOVING);
    giver.change("");

    giver.awaitHandedTo(taker, moving);
  }

  @Test
  void objectsMoveToAnOwnerWhoseSourceHasTheSameUrlAndHasNotFetchedYet() {
    Owner giver = fixture.deploy(KUSTOMIZATION, "giver", MOVING);
    Owner taker = fixture.owner(KUSTOMIZATION, "taker", "sourceRef: {name: twin}").stage("");
    fixture.push();
    String spec =
        "spec: {interval: 1h, url: '%s', ref: {branch: main}}"
            .formatted(fixture.sandbox.repo().url());
    fixture.apply(object("source.toolkit.fluxcd.io/v1", "GitRepository", "twin", spec));
    taker.start();
    taker.awaitApplied();
    Tracked[] moving = trackMoving();

    giver.stage("");
    taker.stage(MOVING);
    // This asks only the giver's GitRepository to fetch.
    fixture.push();

    giver.awaitHandedTo(taker, moving);
  }

  private Tracked[] trackMoving() {
    return new Tracked[] {
      fixture.track("ConfigMap", "shop-settings"), fixture.trackClaim("shop-data")
    };
  }

  @Test
  void anObjectMovesToANameThatAVariableOfTheSameCommitCompletes() {
    String variables = Manifests.object("v1", "ConfigMap", "vars", "data: {%s}");
    Owner giver = fixture.deploy(KUSTOMIZATION, "giver", Manifests.configMap("shop-settings"));
    // The variables come last, so the giver meets the taker's build while it still fails.
    Owner root =
        fixture
            .owner(KUSTOMIZATION, "root", "dependsOn: [{name: giver}]")
            .deploy(variables.formatted("other: x"));
    Owner taker =
        fixture
            .owner(
                KUSTOMIZATION,
                "taker",
                "{retryInterval: 1s, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}")
            .deploy("");
    Tracked settings = fixture.track("ConfigMap", "shop-settings");

    root.stage(variables.formatted("app: shop"));
    taker.stage(Manifests.configMap("'${app}-settings'"));
    giver.change("");

    giver.awaitHandedTo(taker, settings);
  }
}
