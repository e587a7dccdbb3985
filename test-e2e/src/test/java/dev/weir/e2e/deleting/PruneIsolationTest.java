package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.custom;
import static dev.weir.e2e.deleting.Manifests.inTeam;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.teamNamespace;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A prune gets done whatever state unrelated owners, other shards or its own kind are in. */
class PruneIsolationTest {
  private static final Pattern BUILDS =
      Pattern.compile("weir_builds_total\\{result=\"run\",?} (\\d+)");

  @AutoClose private final Fixture fixture = new Fixture();

  @Test
  void aPruneDoesNotWaitForTheRemoteBaseOfAnotherRepository() {
    // If the prune did wait, it would hold up every test of the shared Weir.
    fixture.startOwnWeir();
    Owner app = fixture.deploy(KUSTOMIZATION, "app", configMap("spare"));
    Tracked spare = fixture.track("ConfigMap", "spare");
    CompletableFuture<Boolean> testEnded = new CompletableFuture<>();
    try (Site hanging = new Site(_ -> testEnded.join())) {
      LiveObject stranger = startStrangers(hanging.url() + "/base.yaml");
      Wait.until("the download to begin", () -> !hanging.visits().isEmpty());

      app.change("");

      spare.awaitDeleted();
      assertThat(LiveObject.has(stranger.get(), "Ready", "False"))
          .as("the download timed out before the prune was done")
          .isFalse();
    } finally {
      testEnded.complete(true);
    }
  }

  @Test
  void aShardDoesNotBuildAnotherShardsKustomizationsYetObjectsMoveBetweenThem() {
    // These are made before the second Weir starts, so they belong to the shared one.
    Owner taker = fixture.deploy(KUSTOMIZATION, "taker", "");
    fixture.deploy(KUSTOMIZATION, "bystander", "");
    WeirProcess shard = fixture.startOwnWeir();
    String moving = configMap("settings") + claim("data");
    Owner giver = fixture.deploy(KUSTOMIZATION, "giver", moving + configMap("spare"));
    Tracked spare = fixture.track("ConfigMap", "spare");
    Tracked settings = fixture.track("ConfigMap", "settings");
    Tracked data = fixture.trackClaim("data");

    giver.change(moving);

    spare.awaitDeleted();
    assertThat(builds(shard)).as("builds, for two commits of one Kustomization").isEqualTo(2);

    giver.stage("");
    taker.stage(moving);
    fixture.push();

    giver.awaitHandedTo(taker, settings, data);
  }

  @Test
  void anObjectWhoseKindIsNotServedDuringItsPruneIsDeletedOnceItIs() {
    String served = crd("Thing", "");
    fixture.install(served);
    Owner app = fixture.deploy(KUSTOMIZATION, "app", custom("Thing", "old"));
    LiveObject thing = fixture.custom("Thing", "old");
    thing.awaitExists();
    fixture.apply(served.replace("served: true", "served: false"));
    awaitListing("Thing", 404);

    app.stage("");
    fixture.push();
    app.live().awaitText("/status/lastAttemptedRevision", fixture.sandbox.repo().revision());
    assertThat(app.live().reconcile().at("/status/inventory/entries").findValuesAsText("id"))
        .anyMatch(id -> id.endsWith("_Thing"));

    fixture.apply(served);
    awaitListing("Thing", 200);
    app.live().requestReconcile();

    thing.awaitGone();
  }

  /** Starts a suspended and a running Kustomization in another namespace, and gives the latter. */
  private LiveObject startStrangers(String remoteBase) {
    GitRepo theirs = fixture.sandbox.newRepo("theirs");
    theirs.commit("kustomization.yaml", "resources: ['%s']".formatted(remoteBase));
    String source = "spec: {interval: 1h, url: '%s', ref: {branch: main}}".formatted(theirs.url());
    return fixture.apply(
        teamNamespace()
            + inTeam(object("source.toolkit.fluxcd.io/v1", "GitRepository", "theirs", source))
            + stranger("suspended", true)
            + stranger("running", false));
  }

  private static String stranger(String name, boolean suspend) {
    String spec =
        "spec: {interval: 1h, prune: true, suspend: %s, sourceRef: {kind: GitRepository, name: theirs}}"
            .formatted(suspend);
    return inTeam(object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, spec));
  }

  private void awaitListing(String kind, int code) {
    Kube kube = fixture.sandbox.kube();
    String path = kube.path(fixture.custom(kind, "").kind(), "");
    Wait.until(
        path + " to answer " + code,
        () -> kube.send("GET", path, "application/json", "").statusCode() == code);
  }

  private static int builds(WeirProcess weir) {
    return Integer.parseInt(
        BUILDS.matcher(weir.metrics()).results().findFirst().orElseThrow().group(1));
  }

  @Test
  void aClaimWhoseOwnerCannotBeReadStopsNoPruneBesideIt() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", Manifests.configMap("old"));
    Tracked old = fixture.track("ConfigMap", "old");
    LiveObject definition = fixture.install(Manifests.crd("Database", ""));
    fixture.apply(
        Manifests.ownedBy(
            fixture.apply(Manifests.custom("Database", "theirs")), Manifests.claim("data")));
    // The preferred version now needs a conversion, whose Service does not exist.
    definition.patch(
        """
        spec:
          conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: absent}}}}
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
            - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
        """);
    String path =
        fixture.fill("/apis/NAMESPACE.example.com/v2/namespaces/NAMESPACE/databases/theirs");
    try {
      Wait.until(
          "the conversion to fail",
          () ->
              fixture.sandbox.kube().send("GET", path, "application/json", "").statusCode() == 500);

      app.change("");

      old.awaitDeleted();
    } finally {
      definition.patch("spec: {conversion: {strategy: None, webhook: null}}");
    }
  }
}
