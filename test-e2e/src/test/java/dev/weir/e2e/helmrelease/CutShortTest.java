package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests and upgrades that end before the status says how. */
class CutShortTest {
  private static final String TEST =
      "helm.sh/hook: test, helm.sh/hook-delete-policy: hook-succeeded";
  private static final String TWO_TESTS =
      "\nvalues: {objects: {a: %s, b: %s}}"
          .formatted(Shop.pod("first", TEST), Shop.pod("second", TEST));

  @AutoClose private final Shop shop = new Shop();

  @Test
  void testsThatAKillCutShortRunAgain() {
    WeirProcess weir = shop.startOwnWeir();
    LiveObject release =
        shop.release("test: {enable: true}\ninstall: {serverSideApply: false}" + TWO_TESTS);
    shop.finishPod("first", "Succeeded");
    String uid = shop.object("Pod", "second").awaitExists().at("/metadata/uid").asText();
    weir.kill();
    weir.restart();

    shop.finishPod("first", "Succeeded");
    shop.object("Pod", "second")
        .await("be made anew", pod -> !pod.at("/metadata/uid").asText().equals(uid));
    assertThat(LiveObject.has(release.get(), "Ready", "True")).isFalse();
    shop.finishPod("second", "Failed");
    assertThat(release.awaitFailure("TestFailed")).contains("Pod/" + shop.namespace() + "/second");
  }

  @Test
  void aTestThatNeverStartedOrEndedIsNotPassed() {
    LiveObject release =
        shop.release("test: {enable: true, filters: [{name: second, exclude: true}]}" + TWO_TESTS);
    shop.finishPod("first", "Succeeded");
    Shop.awaitDone(release);
    shop.release("test: {enable: true}" + TWO_TESTS);
    shop.finishPod("first", "Succeeded");
    shop.finishPod("second", "Succeeded");
    ObjectNode entry = (ObjectNode) Shop.awaitDone(release).at("/status/history/0");

    // As Flux leaves it when it is stopped during the second test.
    entry.set("testHooks", Json.yaml("{first: {phase: Succeeded}, second: {phase: Running}}"));
    release.patchStatus("history: [" + entry + "]");
    release.requestReconcile();
    shop.finishPod("first", "Succeeded");
    shop.finishPod("second", "Failed");
    release.awaitFailure("TestFailed");
  }

  @Test
  void anUpgradeThatWasKilledBeforeItWasOnRecordKeepsTheRollbackTarget() {
    WeirProcess weir = shop.startOwnWeir();
    String policy = "upgrade: {remediation: {remediateLastFailure: true}}\n";
    LiveObject release = shop.ready(policy);
    JsonNode history = release.get().at("/status/history");
    shop.release(policy + "values: {objects: {a: %s}}".formatted(Shop.deployment("one")));
    shop.awaitImage("one");
    weir.kill();
    release.patchStatus("history: " + history);
    shop.release(policy + "values: {broken: true, data: {colour: blue}}");
    weir.restart();

    release.awaitFailure("RollbackSucceeded");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void anUpgradeThatWasKilledAfterItHadSucceededIsNotRepeated() {
    WeirProcess weir = shop.startOwnWeir();
    LiveObject release = shop.ready("{}");
    shop.release("values: {objects: {a: %s}}".formatted(Shop.deployment("one")));
    shop.awaitImage("one");
    JsonNode underWay = release.get().path("status");
    shop.rollOut("one");
    Shop.awaitDone(release);
    weir.kill();
    release.patchStatus(underWay.toString());
    weir.restart();

    JsonNode state = Shop.awaitDone(release);
    assertThat(Shop.historyOf(state)).containsExactly("2 deployed upgrade", "1 superseded install");
    assertThat(Shop.messageOf(state, "Ready")).contains("till.v2");
  }

  @Test
  void aRollbackThatIsKilledKeepsTheCauseOfTheFailure() {
    WeirProcess weir = shop.startOwnWeir();
    String spec =
        "upgrade: {remediation: {remediateLastFailure: true}}\nvalues: {broken: %s, objects: {a: %s}}";
    LiveObject release = shop.release(spec.formatted(false, Shop.deployment("one")));
    shop.rollOut("one");
    Shop.awaitDone(release);
    LiveObject web = shop.object("Deployment", "web");
    web.patchStatus("{readyReplicas: 0, availableReplicas: 0}");
    shop.release(spec.formatted(true, Shop.deployment("one")));
    release.awaitText("/status/history/0/status", "pending-rollback");
    weir.kill();
    JsonNode underWay = release.get().path("status");
    shop.rollOut("one");
    weir.restart();
    assertThat(release.awaitFailure("RollbackSucceeded")).contains("bad key");
    JsonNode state = Shop.awaitStalled(release, "RetriesExceeded");
    assertThat(Shop.messageOf(state, "Stalled")).contains("bad key");

    // As a kill leaves it between the end of the rollback and the status that says so.
    weir.kill();
    ObjectNode ended = state.path("status").deepCopy();
    ended.set("conditions", underWay.path("conditions"));
    ((ObjectNode) ended.at("/history/0")).put("status", "pending-rollback");
    release.patchStatus(ended.toString());
    weir.restart();
    assertThat(release.awaitFailure("RollbackSucceeded")).contains("bad key");
  }
}
