package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.crd;
import static dev.weir.e2e.deleting.Manifests.custom;
import static dev.weir.e2e.deleting.Manifests.inTeam;
import static dev.weir.e2e.deleting.Manifests.object;
import static dev.weir.e2e.deleting.Manifests.ownedBy;
import static dev.weir.e2e.deleting.Manifests.secret;
import static dev.weir.e2e.deleting.Manifests.teamNamespace;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The guard follows what Kubernetes would delete along with a pruned object. */
class DependentsTest {
  @AutoClose private final Fixture fixture = new Fixture();

  @Test
  void holdsACustomResourceThatOwnsAClaim() {
    fixture.install(crd("Database", ""));
    Owner app = fixture.deploy(KUSTOMIZATION, "app", custom("Database", "orders"));
    Tracked database = fixture.track(fixture.custom("Database", "orders"));
    fixture.apply(ownedBy(database.live(), claim("data")));

    app.change("");

    app.awaitHolding(database, "DataLoss");
  }

  @Test
  void followsOwnerReferencesThroughSeveralLevels() {
    fixture.install(crd("Database", ""));
    Owner app = fixture.deploy(KUSTOMIZATION, "app", custom("Database", "orders"));
    Tracked database = fixture.track(fixture.custom("Database", "orders"));
    LiveObject servers = fixture.apply(ownedBy(database.live(), workload("StatefulSet", "db", "")));
    fixture.apply(ownedBy(servers, claim("data")));

    app.change("");

    app.awaitHolding(database, "DataLoss");
  }

  @Test
  void aPodsEphemeralVolumeHoldsNothing() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", workload("StatefulSet", "web", ""));
    Tracked web = fixture.track("StatefulSet", "web");
    String pod = object("v1", "Pod", "web-0", "spec: {containers: [{name: main, image: web}]}");
    fixture.apply(ownedBy(fixture.apply(ownedBy(web.live(), pod)), claim("web-0-scratch")));

    app.change("");

    web.awaitDeleted();
    app.awaitNothingHeld();
  }

  @Test
  void holdsANamespaceInWhichAHelmReleaseWantsASecret() {
    Owner app = fixture.deploy(KUSTOMIZATION, "app", teamNamespace());
    Tracked namespace = fixture.trackTeamNamespace();
    fixture
        .owner(HELM_RELEASE, "shop", "targetNamespace: NAMESPACE-team")
        .deploy(inTeam(secret("password")));

    app.change("");

    app.awaitHolding(namespace, "DataLoss");
  }

  @Test
  void holdsANamespaceWithSomebodyElsesCustomResource() {
    fixture.install(crd("Database", ""));
    Owner app = fixture.deploy(KUSTOMIZATION, "app", teamNamespace());
    Tracked namespace = fixture.trackTeamNamespace();
    fixture.apply(inTeam(custom("Database", "theirs")));

    app.change("");

    app.awaitHolding(namespace, "DataLoss");
  }

  @Test
  void holdsANamespaceWithAKustomizationWhoseClaimIsElsewhere() {
    Owner inner = fixture.owner(KUSTOMIZATION, "inner", "{}").stage(claim("files"));
    Owner app = fixture.deploy(KUSTOMIZATION, "app", teamNamespace());
    Tracked namespace = fixture.trackTeamNamespace();
    ObjectNode manifest = Json.documents(inner.manifest()).getFirst();
    manifest.withObject("/metadata").put("namespace", namespace.live().name());
    fixture.apply(Json.toYaml(manifest)).awaitReady();

    app.change("");

    app.awaitHolding(namespace, "DataLoss");
  }

  @Test
  void prunesANamespaceWithOnlyItsOwnersObjectsAndWhatKubernetesPutsInEveryOne() {
    Owner app =
        fixture.deploy(
            KUSTOMIZATION,
            "app",
            teamNamespace() + inTeam(configMap("own")) + inTeam(secret("own")));
    Tracked namespace = fixture.trackTeamNamespace();
    String about = "involvedObject: {kind: Pod, name: web, namespace: NAMESPACE-team}";
    fixture.apply(
        inTeam(configMap("kube-root-ca.crt"))
            + inTeam(object("v1", "ServiceAccount", "default", ""))
            + inTeam(object("v1", "Event", "web.1", about)));

    app.change("");

    namespace.awaitDeleted();
    app.awaitNothingHeld();
  }

  @Test
  void aNamespaceWaitsWithNoHoldForAnotherOwnerToPruneItsContents() {
    Owner infra = fixture.deploy(KUSTOMIZATION, "infra", Manifests.teamNamespace());
    Owner app =
        fixture.deploy(KUSTOMIZATION, "app", Manifests.inTeam(Manifests.configMap("settings")));
    Tracked namespace = fixture.trackTeamNamespace();
    app.live().patch("spec: {suspend: true}");
    app.live().reconcile();

    app.stage("");
    infra.change("");

    infra.live().awaitCondition("PrunePending", "True");
    namespace.assertKept();
    app.live().patch("spec: {suspend: false}");
    namespace.awaitDeleted();
    assertThat(infra.live().events())
        .noneMatch(event -> event.path("type").asText().equals("Warning"));
  }
}
