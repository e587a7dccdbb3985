package dev.weir.e2e.deleting;

import static dev.weir.e2e.deleting.Manifests.REFUSED;
import static dev.weir.e2e.deleting.Manifests.claim;
import static dev.weir.e2e.deleting.Manifests.configMap;
import static dev.weir.e2e.deleting.Manifests.ownedBy;
import static dev.weir.e2e.deleting.Manifests.withMetadata;
import static dev.weir.e2e.deleting.Manifests.workload;
import static dev.weir.e2e.deleting.Owner.Kind.HELM_RELEASE;
import static dev.weir.e2e.deleting.Owner.Kind.KUSTOMIZATION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.deleting.Fixture.Tracked;
import dev.weir.e2e.harness.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Remediation, hooks and {@code force} delete objects to start afresh, but never data. */
class RecreationTest {
  private static final String ADOPTED = configMap("settings") + claim("data");

  @AutoClose private final Fixture fixture = new Fixture();

  @Test
  void uninstallingAFailedInstallDeletesOnlyWhatItCreated() {
    Tracked settings = fixture.create(configMap("settings"));
    Tracked data = fixture.create(claim("data"));
    // The retry must not mistake what the first attempt adopted for its own.
    String spec = "install: {remediation: {retries: 1, remediateLastFailure: true}}";
    Owner app =
        fixture.owner(HELM_RELEASE, "app", spec).stage(ADOPTED + configMap("fresh") + REFUSED);
    fixture.push();

    app.start();

    app.live().awaitCondition("Stalled", "True");
    settings.assertKept();
    data.assertKept();
    awaitCreatedAndDeleted("fresh");
    app.deleteByHand();
    settings.assertKept();
  }

  @Test
  void uninstallingAFailedFirstInstallDeletesTheClaimThatItMade() {
    Owner app =
        fixture
            .owner(HELM_RELEASE, "app", "install: {remediation: {remediateLastFailure: true}}")
            .stage(claim("data") + REFUSED);
    fixture.push();

    app.start();

    app.live().awaitCondition("Stalled", "True");
    fixture.trackClaim("data").awaitDeleted();
  }

  @Test
  void aTestThatFailsLaterDoesNotCostTheClaimOfAReleaseThatHasWorked() {
    String test = withMetadata(REFUSED, "annotations: {helm.sh/hook: test}");
    Owner app =
        fixture
            .owner(HELM_RELEASE, "app", "install: {remediation: {remediateLastFailure: true}}")
            .deploy(claim("data") + test);
    Tracked data = fixture.trackClaim("data");

    fixture.apply(app.manifest("test: {enable: true}"));

    app.live().awaitEvent("Helm uninstall remediation");
    app.live().awaitCondition("Stalled", "True");
    data.assertKept();

    app.deleteByHand();
    app.awaitWarningAbout(data);
    data.assertKept();
  }

  @Test
  void revertingANewReleaseNameWhoseUninstallFailedKeepsDataAndSecrets() {
    String hook =
        withMetadata(configMap("farewell"), "annotations: {helm.sh/hook: post-delete}")
            .replace("namespace: NAMESPACE", "namespace: NAMESPACE-later");
    Owner app =
        fixture.deploy(HELM_RELEASE, "app", claim("data") + Manifests.secret("login") + hook);
    Tracked data = fixture.trackClaim("data");
    Tracked login = fixture.track("Secret", "login");
    fixture.apply(app.manifest("releaseName: other"));
    app.live().awaitFailure("UninstallFailed");

    fixture.apply(app.manifest());
    app.live().awaitEvent("Helm uninstall remediation");
    fixture.sandbox.kube().createNamespace(fixture.fill("NAMESPACE-later"));

    app.awaitReleased("name", "app");
    data.assertKept();
    login.assertKept();
  }

  @Test
  void aDeploymentThatMovesIntoAChartWithAnotherSelectorIsReCreated() {
    String web = workload("Deployment", "web", "");
    Owner parent = fixture.deploy(KUSTOMIZATION, "parent", web + claim("data"));
    Tracked old = fixture.track("Deployment", "web");
    Tracked data = fixture.trackClaim("data");
    Owner app =
        fixture
            .owner(HELM_RELEASE, "app", "{}")
            .stage(web.replace("app: shop", "app: chart") + claim("data"));

    parent.change(app.manifest());

    app.awaitApplied();
    old.awaitDeleted();
    assertThat(old.live().text("/spec/selector/matchLabels/app")).isEqualTo("chart");
    parent.awaitHandedTo(app, data);
  }

  @Test
  void aServiceThatANewChartMakesHeadlessIsReCreated() {
    String service = Manifests.object("v1", "Service", "db", "spec: {%sports: [{port: 80}]}");
    Owner app = fixture.deploy(HELM_RELEASE, "app", service.formatted(""));

    app.renameChart("other");
    app.change(service.formatted("clusterIP: None, "));

    assertThat(fixture.sandbox.object("Service", "db").text("/spec/clusterIP")).isEqualTo("None");
  }

  @Test
  void rollingBackAFailedUpgradeDeletesOnlyWhatItCreated() {
    String spec = "upgrade: {remediation: {retries: 1}}";
    Owner app = fixture.owner(HELM_RELEASE, "app", spec).deploy("");
    Tracked settings = fixture.create(configMap("settings"));
    Tracked data = fixture.create(claim("data"));

    app.stage(ADOPTED + configMap("fresh") + REFUSED);
    fixture.push();

    app.live().awaitCondition("Stalled", "True");
    app.live().awaitFailure("RollbackSucceeded");
    settings.assertKept();
    data.assertKept();
    awaitCreatedAndDeleted("fresh");
  }

  @Test
  void remediatingAnUpgradeByUninstallKeepsTheClaim() {
    String spec = "upgrade: {remediation: {strategy: uninstall, remediateLastFailure: true}}";
    Owner app = fixture.owner(HELM_RELEASE, "app", spec).deploy(claim("data"));
    Tracked data = fixture.trackClaim("data");

    app.stage(claim("data") + REFUSED);
    fixture.push();

    app.live().awaitEvent("Helm uninstall remediation");
    app.live().awaitCondition("Stalled", "True");
    data.assertKept();

    app.change(claim("data"));

    app.awaitNothingHeld();
    data.assertKept();
  }

  @Test
  void aClaimThatIsAHookIsNotReplacedByAnUpgrade() {
    String hook =
        withMetadata(claim("data"), "annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}");
    Owner app = fixture.deploy(HELM_RELEASE, "app", hook);
    Tracked data = fixture.trackClaim("data");

    app.change(hook);

    data.assertKept();
  }

  @Test
  void forceDoesNotRecreateAnObjectThatOwnsAClaim() {
    Owner app =
        fixture
            .owner(KUSTOMIZATION, "app", "force: true")
            .deploy(workload("StatefulSet", "db", "serviceName: old"));
    Tracked database = fixture.track("StatefulSet", "db");
    fixture.apply(ownedBy(database.live(), claim("data")));

    app.stage(workload("StatefulSet", "db", "serviceName: new"));
    fixture.push();

    assertThat(app.live().awaitFailure("ReconciliationFailed")).contains("could destroy data");
    database.assertKept();
  }

  /** Its absence alone would also fit a revision that failed before it created anything. */
  private void awaitCreatedAndDeleted(String configMap) {
    Wait.until(
        "Weir to delete " + configMap,
        () ->
            fixture.sandbox.requests().stream()
                .anyMatch(request ->
                    request.verb().equals("delete") && request.name().equals(configMap)));
    fixture.sandbox.object("ConfigMap", configMap).awaitGone();
  }
}
