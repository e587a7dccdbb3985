package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RemediationTest {
  private static final String BROKEN = "\nvalues: {broken: true, data: {colour: blue}}";
  private static final String TEST =
      "objects: {t: %s}".formatted(Shop.pod("smoke", "helm.sh/hook: test"));

  @AutoClose private final Shop shop = new Shop();

  @Test
  void aFailedInstallStallsUntilItIsResetForcedOrChanged() {
    LiveObject release = shop.release(BROKEN);
    JsonNode state = Shop.awaitStalled(release, "RetriesExceeded");
    assertThat(Shop.messageOf(state, "Stalled"))
        .startsWith("Failed to install after 1 attempt(s): Helm install failed")
        .contains("bad key");
    assertThat(release.awaitFailure("InstallFailed"))
        .contains("ConfigMap/" + shop.namespace() + "/broken (till/templates/all.yaml)", "bad key");
    release.reconcile();
    assertThat(shop.revisions()).containsExactly("1 failed");

    state = Shop.ask(release, "resetAt");
    assertThat(counts(state)).isEqualTo("1 0 1");
    state = Shop.ask(release, "forceAt");
    assertThat(Shop.messageOf(state, "Stalled"))
        .startsWith("Failed to upgrade after 2 attempt(s): Helm upgrade failed");

    assertThat(counts(shop.ready("{}").get())).isEqualTo("0 0 0");
    assertThat(shop.revisions())
        .containsExactly("1 failed", "2 failed", "3 superseded", "4 deployed");
  }

  @Test
  void aPostRendererThatWasRolledBackIsTriedAgainAndNeverPassesForReleased() {
    shop.ready("{}");
    LiveObject release =
        shop.release(
            """
            upgrade: {remediation: {retries: 1}}
            postRenderers: [{kustomize: {patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: till}, data: {bad key: a}}'}]}}]
            """);

    assertThat(counts(Shop.awaitStalled(release, "RetriesExceeded"))).isEqualTo("2 0 2");
    assertThat(LiveObject.has(release.reconcile(), "Ready", "False")).isTrue();
    assertThat(shop.revisions()).hasSize(5);

    shop.ready("{}");
    assertThat(shop.revisions()).hasSize(5).endsWith("5 deployed");
  }

  @Test
  void anInstallIsUninstalledBetweenItsRetriesAndTheLastFailureStays() {
    LiveObject release = shop.release("install: {remediation: {retries: 1}}" + BROKEN);
    assertThat(counts(Shop.awaitStalled(release, "RetriesExceeded"))).isEqualTo("2 2 0");
    release.awaitEvent("Helm uninstall remediation for release");
    assertThat(shop.revisions()).containsExactly("1 failed");
    assertThat(shop.colour()).isEqualTo("blue");
  }

  @Test
  void remediatingTheLastFailedInstallLeavesNothingAndStaysStalled() {
    LiveObject release =
        shop.release(
            "{install: {remediation: {remediateLastFailure: true}}, uninstall: {keepHistory: true}, values: {broken: true}}");
    JsonNode state = Shop.awaitStalled(release, "RetriesExceeded");
    assertThat(Shop.reasonOf(state, "Ready")).isEqualTo("InstallFailed");
    assertThat(Shop.reasonOf(state, "Remediated")).isEqualTo("UninstallSucceeded");
    assertThat(Shop.historyOf(release.reconcile()))
        .containsExactly("1 uninstalled uninstall-remediation");
    assertThat(shop.object("ConfigMap", "till").exists()).isFalse();

    assertThat(Shop.historyOf(shop.ready("{}").get())).containsExactly("2 deployed install");
  }

  @Test
  void aFailedUpgradeWithNoRetriesIsLeftAsItIs() {
    shop.ready("{}");
    LiveObject release =
        shop.release(
            "upgrade: {cleanupOnFail: true}\nvalues: {broken: true, objects: {a: %s}}"
                .formatted(Shop.configMap("extra", "")));
    assertThat(Shop.historyOf(Shop.awaitStalled(release, "RetriesExceeded")))
        .containsExactly("2 failed upgrade", "1 deployed install");
    assertThat(shop.writesSince(0))
        .contains("patch extra", "delete extra")
        .doesNotContain("delete till");

    int mark = shop.sandbox.requests().size();
    Shop.ask(release, "forceAt");
    assertThat(shop.writesSince(mark)).contains("patch extra", "delete extra");
  }

  @Test
  void whatARowOfFailedUpgradesCreatedIsDeletedEvenPastMaxHistory() {
    shop.ready("{}");
    String spec = "{maxHistory: 2, values: {broken: true, objects: {a: %s}}}";
    Shop.awaitStalled(shop.release(spec.formatted(Shop.configMap("first", ""))), "RetriesExceeded");
    LiveObject release = shop.release(spec.formatted(Shop.configMap("second", "")));
    Shop.awaitStalled(release, "RetriesExceeded");
    Shop.ask(release, "forceAt");
    assertThat(shop.revisions()).containsExactly("1 deployed", "2 failed", "4 failed");
    assertThat(shop.object("ConfigMap", "first").exists()).isTrue();

    shop.ready("maxHistory: 2");
    assertThat(shop.sandbox.list("ConfigMap"))
        .map(object -> object.at("/metadata/name").asText())
        .containsExactly("till");
    assertThat(shop.revisions()).containsExactly("4 failed", "5 deployed");
  }

  @Test
  void anUninstallThatWasKilledAsItBeganIsFinished() {
    LiveObject release = shop.release(BROKEN);
    Shop.awaitStalled(release, "RetriesExceeded");
    shop.setStoredStatus(1, "uninstalling");
    release.requestReconcile();
    release.awaitEvent("Helm uninstall remediation for release");
    assertThat(shop.revisions()).isEmpty();
  }

  @Test
  void anUpgradeIsRolledBackAfterEachRetryAndIsInSyncOnceReverted() {
    String policy = "upgrade: {remediation: {retries: 1}}";
    shop.ready(policy);
    LiveObject release =
        shop.release(
            policy
                + "\nvalues: {broken: true, data: {colour: blue}, objects: {a: %s}}"
                    .formatted(Shop.configMap("extra", "")));
    JsonNode state = Shop.awaitStalled(release, "RetriesExceeded");
    assertThat(counts(state)).isEqualTo("2 0 2");
    assertThat(release.awaitFailure("RollbackSucceeded").lines().findFirst().orElseThrow())
        .startsWith("Helm upgrade failed")
        .contains("bad key")
        .endsWith(
            "; Helm rollback to previous release "
                + shop.namespace()
                + "/till.v3 with chart till@1.0.0 succeeded");
    assertThat(shop.colour()).isEqualTo("red");
    assertThat(shop.object("ConfigMap", "extra").exists()).isFalse();
    release.reconcile();
    assertThat(shop.revisions())
        .containsExactly("1 superseded", "2 failed", "3 superseded", "4 failed", "5 deployed");

    assertThat(Shop.reasonOf(shop.ready(policy).get(), "Remediated")).isEmpty();
    assertThat(shop.revisions()).endsWith("5 deployed");
  }

  @Test
  void negativeRetriesNeverEnd() {
    JsonNode state =
        shop.release("install: {remediation: {retries: -1}}" + BROKEN)
            .await("fail three times", now -> now.at("/status/installFailures").asInt() >= 3);
    assertThat(Shop.reasonOf(state, "Stalled")).isEmpty();
  }

  @Test
  void anUpgradeThatIsRemediatedByUninstallIsFollowedByAnInstall() {
    String policy = "upgrade: {remediation: {strategy: uninstall, remediateLastFailure: true}}";
    shop.ready(policy);
    JsonNode state = Shop.awaitStalled(shop.release(policy + BROKEN), "RetriesExceeded");
    assertThat(counts(state)).isEqualTo("2 1 1");
    assertThat(Shop.historyOf(state)).containsExactly("1 failed install");
  }

  @Test
  void withNoRevisionThatWorkedThereIsNoRollback() {
    Shop.awaitStalled(shop.release("values: {broken: true}"), "RetriesExceeded");
    Shop.awaitStalled(
        shop.release("upgrade: {remediation: {retries: 3}}" + BROKEN), "MissingRollbackTarget");
  }

  @Test
  void aRollbackTargetThatHasLeftTheStorageLeadsToAnUpgrade() {
    shop.ready("{}");
    shop.storage(1).patch("metadata: {labels: {team: shop}}");
    LiveObject release =
        shop.release(
            "upgrade: {remediation: {retries: 1}}\nvalues: {objects: {h: %s}}"
                .formatted(Shop.pod("gate", "helm.sh/hook: pre-upgrade")));
    shop.object("Pod", "gate").awaitExists();
    shop.storage(1).delete();
    shop.finishPod("gate", "Failed");
    shop.storage(3).awaitExists();
    shop.finishPod("gate", "Succeeded");
    assertThat(Shop.historyOf(Shop.awaitDone(release))).startsWith("3 deployed upgrade");
    assertThat(shop.storage(3).text("/metadata/labels/team")).isEqualTo("shop");
  }

  @Test
  void retryOnFailureUpgradesAgainWithoutRemediationUntilItWorks() {
    String strategy = "{strategy: {name: RetryOnFailure, retryInterval: 200ms}}";
    String object =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: %s-later}}"
            .formatted(shop.namespace());
    LiveObject release =
        shop.release(
            "{install: %s, upgrade: %s, values: {objects: {a: %s}}}"
                .formatted(strategy, strategy, object));
    release.await(
        "be retried",
        state ->
            state.at("/status/upgradeFailures").asInt() >= 2
                && Shop.messageOf(state, "Reconciling").equals("retrying after 200ms"));
    shop.sandbox.kube().createNamespace(shop.namespace() + "-later");
    assertThat(counts(Shop.awaitDone(release))).isEqualTo("0 0 0");
    assertThat(shop.writesSince(0)).doesNotContain("delete till");
  }

  @Test
  void aFailedTestRollsBackToARevisionWhoseTestsPassed() {
    String policy = "test: {enable: true}\nupgrade: {remediation: {remediateLastFailure: true}}\n";
    LiveObject release = shop.ready(policy);
    shop.release(policy + "values: {data: {colour: blue}, %s}".formatted(TEST));
    shop.finishPod("smoke", "Failed");
    JsonNode state = Shop.awaitStalled(release, "RetriesExceeded");
    assertThat(Shop.reasonOf(state, "TestSuccess")).isEqualTo("TestFailed");
    assertThat(Shop.historyOf(state))
        .containsExactly("3 deployed rollback", "2 superseded upgrade", "1 superseded install");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void anIgnoredTestFailureUsesUpNoRetry() {
    LiveObject release =
        shop.release("{test: {enable: true, ignoreFailures: true}, values: {%s}}".formatted(TEST));
    shop.finishPod("smoke", "Failed");
    JsonNode state = Shop.awaitDone(release);
    assertThat(Shop.reasonOf(state, "TestSuccess")).isEqualTo("TestFailed");
    assertThat(counts(state)).isEqualTo("1 0 0");
  }

  /** All failures, those of installs and those of upgrades. */
  private static String counts(JsonNode state) {
    return Stream.of("failures", "installFailures", "upgradeFailures")
        .map(field -> state.path("status").path(field).asText("0"))
        .collect(Collectors.joining(" "));
  }
}
