package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What Weir does with each state in which it may find Helm's storage. */
class StateMachineTest {
  @AutoClose private final Shop shop = new Shop();

  @Test
  void installsAgainWhenTheStorageIsGone() {
    LiveObject release = shop.ready("{}");
    shop.ready("values: {run: 2}");
    shop.storage(1).delete();
    shop.storage(2).delete();
    assertThat(Shop.historyOf(release.reconcile())).containsExactly("1 deployed install");
  }

  @Test
  void unlocksAPendingReleaseAtOnceAndUpgrades() {
    LiveObject release = shop.ready("{}");
    shop.setStoredStatus(1, "pending-upgrade");
    assertThat(Shop.reasonOf(release.reconcile(), "Ready")).isEqualTo("UpgradeSucceeded");
    assertThat(release.awaitEvent("Unlocked").path("reason").asText()).isEqualTo("PendingRelease");
    assertThat(shop.stored(1).at("/info/description").asText())
        .isEqualTo("Release unlocked from stale 'pending-upgrade' state");
  }

  @Test
  void withNoHistoryItInstallsOverAnUninstalledReleaseAndAdoptsAnyOther() {
    LiveObject release = shop.ready("uninstall: {keepHistory: true}");
    release.delete();
    release.awaitGone();
    assertThat(shop.revisions()).containsExactly("1 uninstalled");
    assertThat(Shop.historyOf(shop.ready("{}").get())).containsExactly("2 deployed install");

    release.patch("spec: {suspend: true}");
    release.delete();
    release.awaitGone();
    assertThat(shop.colour()).isEqualTo("red");
    assertThat(shop.object("HelmChart", shop.namespace() + "-till").exists()).isTrue();
    assertThat(Shop.historyOf(shop.ready("{}").get())).containsExactly("3 deployed upgrade");
  }

  @Test
  void aManualUpgradeIsNoticedByARoutineRunAndUndone() {
    LiveObject release = shop.ready("{}");
    String chart = Charts.folder("till", "1.0.0", Shop.chart("till", "1.0.0")).toString();
    shop.sandbox
        .helm(
            "upgrade", "till", chart, "--set=data.colour=green,data.size=big", "--force-conflicts")
        .ok();
    assertThat(shop.colour()).isEqualTo("green");
    assertThat(Shop.historyOf(shop.ready("interval: 2h").get()))
        .containsExactly("3 deployed upgrade");
    assertThat(shop.object("ConfigMap", "till").get().path("data"))
        .isEqualTo(Json.yaml("colour: red"));
    assertThat(release.text("/status/history/0/apiVersion")).isEqualTo("v2");
  }

  @Test
  void aSnapshotIsVerifiedOnlyIfItHasAnApiVersion() {
    LiveObject release = shop.ready("{}");
    ObjectNode entry = (ObjectNode) release.get().at("/status/history/0");
    entry.put("digest", "sha256:" + "0".repeat(64)).remove("apiVersion");
    release.patchStatus("history: [" + entry + "]");
    release.reconcile();
    assertThat(shop.revisions()).containsExactly("1 deployed");

    release.patchStatus("history: [" + entry.put("apiVersion", "v2") + "]");
    assertThat(Shop.historyOf(release.reconcile())).containsExactly("2 deployed upgrade");
  }

  @Test
  void aStorageSecretThatHoldsNoReleaseIsAnError() {
    LiveObject release = shop.ready("{}");
    shop.storage(1).patch("data: {release: bm90IGEgcmVsZWFzZQ==}");
    assertThat(Shop.messageOf(release.reconcile(), "Ready"))
        .contains("does not hold a Helm release");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void postRenderersAndCommonMetadataUpgradeAndOtherEditsDoNot() {
    LiveObject release = shop.ready("{}");
    shop.pushChart(Map.of("values.yaml", "data: {colour: blue}"));
    shop.ready("{timeout: 1m, maxHistory: 9}").reconcile();
    assertThat(shop.revisions()).containsExactly("1 deployed");

    String patch =
        "postRenderers: [{kustomize: {patches: [{patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: till}, data: {colour: pink}}'}]}}]";
    shop.ready(patch);
    assertThat(shop.colour()).isEqualTo("pink");
    assertThat(release.text("/status/observedPostRenderersDigest")).startsWith("sha256:");
    shop.ready(patch + "\ncommonMetadata: {labels: {team: shop}}");
    assertThat(shop.object("ConfigMap", "till").text("/metadata/labels/team")).isEqualTo("shop");
    shop.ready("{}");
    assertThat(release.get().path("status").has("observedCommonMetadataDigest")).isFalse();
    assertThat(shop.revisions()).hasSize(4);
  }

  @Test
  void forceUpgradesOnceAndOnlyWithItsRequest() {
    LiveObject release = shop.ready("{}");
    Shop.ask(release, "forceAt");
    release.patch("metadata: {annotations: {reconcile.fluxcd.io/forceAt: alone}}");
    assertThat(release.reconcile().at("/status/lastHandledForceAt").asText()).isEqualTo("alone");
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 deployed");
  }

  @Test
  void testsRunOnceARevisionAndByTheirFilters() {
    String values =
        "\nvalues: {objects: {a: %s, b: %s}}"
            .formatted(
                Shop.pod("smoke", "helm.sh/hook: test"), Shop.pod("slow", "helm.sh/hook: test"));
    shop.ready(values);
    assertThat(shop.object("Pod", "smoke").exists()).isFalse();

    LiveObject release =
        shop.release("test: {enable: true, filters: [{name: slow, exclude: true}]}" + values);
    shop.finishPod("smoke", "Succeeded");
    JsonNode state = Shop.awaitDone(release);
    assertThat(Shop.messageOf(state, "Ready"))
        .startsWith("Helm test succeeded")
        .endsWith(": 1 test hook completed successfully");
    assertThat(state.at("/status/history/0/testHooks").findValuesAsText("phase"))
        .containsExactly("Succeeded");
    assertThat(Shop.reasonOf(release.reconcile(), "Ready")).isEqualTo("TestSucceeded");
    assertThat(shop.object("Pod", "slow").exists()).isFalse();
    assertThat(shop.revisions()).containsExactly("1 deployed");

    state = shop.ready("test: {enable: true}").get();
    assertThat(Shop.messageOf(state, "TestSuccess")).endsWith("no test hooks");
    assertThat(state.at("/status/history/0/testHooks")).hasToString("{}");
  }
}
