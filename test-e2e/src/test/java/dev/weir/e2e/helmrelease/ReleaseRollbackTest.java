package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.gate.Gated;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.WeirProcess;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code onFailure: Rollback} and {@code weir rollback} for a HelmRelease. */
class ReleaseRollbackTest {
  private static final String COLOUR =
      "driftDetection: {mode: enabled}\nvalues: {data: {colour: %s}, %s}";

  @AutoClose private final Shop shop = new Shop();

  private JsonNode rollBack(Gated gated, String to, String colour) {
    JsonNode plan = gated.planRollback(to);
    assertThat(plan.at("/change/problem").asText()).isEmpty();
    gated.confirm(plan, to);
    shop.object("ConfigMap", "till").awaitText("/data/colour", colour);
    gated
        .owner()
        .await(
            "be rolled back",
            state ->
                Shop.reasonOf(state, "Ready").equals("RollbackSucceeded")
                    && LiveObject.has(state, "Ready", "True")
                    && !Shop.historyOf(state).getFirst().contains("pending"));
    gated.owner().patch("metadata: {annotations: {weir.dev/rollback: null}}");
    return plan;
  }

  @Test
  void aPolicyRollsBackAFailureOnceAndTheFixGoesThrough() {
    String retries = "upgrade: {remediation: {retries: 3}}\n";
    LiveObject release = shop.ready(retries + COLOUR.formatted("red", ""));
    Gated gated = new Gated(shop.sandbox, release);
    gated.policy("onFailure: Rollback");

    shop.release(retries + COLOUR.formatted("blue", "broken: true"));
    assertThat(release.awaitFailure("RolledBack")).contains("DeployPolicy", "Helm upgrade failed");
    release.awaitCondition("Stalled", "True");
    Shop.ask(release, "forceAt");
    shop.release(retries + COLOUR.formatted("blue", "broken: true, unused: 1"));
    release.awaitText("/status/observedGeneration", "3");
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 failed", "3 deployed");
    assertThat(shop.colour()).isEqualTo("red");

    gated.resume();
    release.awaitText("/status/history/0/version", "5");
    release.awaitFailure("RolledBack");

    shop.release(retries + COLOUR.formatted("blue", ""));
    Shop.awaitDone(release);
    assertThat(shop.colour()).isEqualTo("blue");
    gated.awaitNothingHeld();
  }

  @Test
  void aPolicyRollsBackAFailedTestAndARevertEndsThePin() {
    String tested = "test: {enable: true}\n";
    LiveObject release = shop.ready(tested + COLOUR.formatted("red", ""));
    Gated gated = new Gated(shop.sandbox, release);
    gated.policy("onFailure: Rollback");

    String test = "objects: {a: %s}".formatted(Shop.pod("check", "helm.sh/hook: test"));
    shop.release(tested + COLOUR.formatted("blue", test));
    shop.finishPod("check", "Failed");
    assertThat(release.awaitFailure("RolledBack")).contains("Helm test failed");
    assertThat(shop.colour()).isEqualTo("red");

    shop.ready(tested + COLOUR.formatted("red", ""));
    gated.awaitNothingHeld();
    assertThat(shop.revisions()).containsExactly("1 superseded", "2 superseded", "3 deployed");
  }

  @Test
  void aRollbackWithoutAPolicyPrunesAndLastsAcrossAKillUntilItIsResumed() {
    WeirProcess weir = shop.startOwnWeir();
    LiveObject release = shop.ready(COLOUR.formatted("red", ""));
    shop.ready(COLOUR.formatted("green", ""));
    String claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
    String added = "objects: {a: %s, b: %s}".formatted(Shop.configMap("added", ""), claim);
    shop.ready("upgrade: {disableWait: true}\n" + COLOUR.formatted("blue", added));
    Gated gated = new Gated(shop.sandbox, release);
    assertThat(gated.planRollback("9").at("/change/problem").asText()).contains("2 (chart 1.0.0)");

    assertThat(GatedReleaseTest.diffOf(rollBack(gated, "", "green")))
        .containsExactly(
            "pruned ConfigMap/added",
            "pruned PersistentVolumeClaim/data",
            "ConfigMap/till data.colour: blue > green");
    assertThat(shop.object("ConfigMap", "added").exists()).isFalse();
    release.awaitCondition("PruneHeld", "True");
    assertThat(
            shop.object("PersistentVolumeClaim", "data")
                .get()
                .path("metadata")
                .has("deletionTimestamp"))
        .isFalse();

    String said =
        Command.run(
                Host.ROOT.resolve("bin/weir").toString(),
                "rollback",
                "helmrelease/till",
                "--yes",
                "-n",
                shop.namespace(),
                "--kubeconfig",
                shop.sandbox.plane().kubeconfig().toString())
            .out();
    assertThat(said).contains("rolled back to 1.0.0 (revision 1), and Ready");
    assertThat(shop.colour()).isEqualTo("red");
    weir.kill();
    shop.object("ConfigMap", "till").patch("data: {colour: edited}");
    weir.restart();
    shop.object("ConfigMap", "till").awaitText("/data/colour", "red");
    assertThat(Shop.reasonOf(release.reconcile(), "ChangeHeld")).isEqualTo("RolledBack");
    assertThat(shop.revisions()).last().isEqualTo("5 deployed");

    gated.resume();
    shop.object("ConfigMap", "till").awaitText("/data/colour", "blue");
    gated.awaitNothingHeld();
    assertThat(LiveObject.condition(Shop.awaitDone(release), "Gated").isMissingNode()).isTrue();
  }

  @Test
  void aStalledReleaseIsRolledBackToAChartVersionAndShowsNoOldSecret() {
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {values.yaml: 'data: {pw: %s}'}}";
    String from = "valuesFrom: [{kind: Secret, name: db}]\n";
    shop.sandbox.apply(secret.formatted("hunter22"));
    LiveObject release = shop.ready(from + COLOUR.formatted("red", ""));
    shop.pushChart(Shop.chart("till", "1.1.0"));
    release.awaitText("/status/history/0/chartVersion", "1.1.0");
    Shop.awaitDone(release);
    shop.sandbox.apply(secret.formatted("swordfish"));
    shop.release(from + COLOUR.formatted("blue", "broken: true"));
    Shop.awaitStalled(release, "RetriesExceeded");
    Gated gated = new Gated(shop.sandbox, release);

    JsonNode plan = rollBack(gated, "1.0.0", "red");
    assertThat(plan.toString()).contains("data.pw").doesNotContain("hunter22", "swordfish");
    assertThat(release.text("/status/history/0/chartVersion")).isEqualTo("1.0.0");
    assertThat(gated.holds("").toString()).doesNotContain("hunter22", "swordfish");

    shop.release(from + COLOUR.formatted("green", ""));
    shop.object("ConfigMap", "till").awaitText("/data/colour", "green");
    gated.awaitNothingHeld();
  }

  @Test
  void aRollbackThatIsKilledIsFinishedThoughTheValuesAreGone() {
    WeirProcess weir = shop.startOwnWeir();
    String web = "objects: {a: %s}";
    LiveObject release =
        shop.release(COLOUR.formatted("red", web.formatted(Shop.deployment("one"))));
    shop.rollOut("one");
    Shop.awaitDone(release);
    Gated gated = new Gated(shop.sandbox, release);
    gated.policy("onFailure: Rollback");
    shop.release(
        "upgrade: {timeout: 1s}\n"
            + COLOUR.formatted("blue", web.formatted(Shop.deployment("two"))));
    release.awaitText("/status/history/0/status", "pending-rollback");
    shop.awaitImage("one");

    weir.kill();
    release.patch("spec: {valuesFrom: [{kind: ConfigMap, name: missing}]}");
    shop.rollOut("one");
    weir.restart();

    release.await(
        "be rolled back", state -> Shop.historyOf(state).getFirst().equals("4 deployed rollback"));
    release.awaitFailure("ValuesError");
    assertThat(shop.colour()).isEqualTo("red");
  }
}
