package dev.weir.e2e.gate;

import static dev.weir.e2e.gate.Gated.assertHealed;
import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static dev.weir.e2e.kustomization.Apps.message;
import static dev.weir.e2e.kustomization.Apps.volumeClaim;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A Kustomization that is rolled back, by a person or by a policy, and what ends that. */
class PinTest {
  /** Makes a ConfigMap unhealthy by its content, so that no pod is needed. */
  static final String CHECKED =
      """
      healthCheckExprs:
        - {apiVersion: v1, kind: ConfigMap, current: "data.key != 'bad'", failed: "data.key == 'bad'"}
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject a = sandbox.object("ConfigMap", "a");
  private final String first = change("1");
  private final Gated app =
      new Gated(sandbox, sandbox.kustomization("app", "path: ./app\n" + CHECKED));

  private String change(String value) {
    return sandbox.push(Map.of("app/a.yaml", configMap("a", value)));
  }

  @Test
  void aRollbackWithNoPolicyLastsUntilTheObjectsChangeAgain() {
    awaitApplied(app.owner(), first);
    awaitApplied(
        app.owner(),
        sandbox.push(Map.of("app/a.yaml", configMap("a", "2"), "app/b.yaml", configMap("b", "2"))));

    JsonNode plan = app.planRollback("");
    assertThat(plan.path("objects").findValuesAsText("action"))
        .containsExactly("pruned", "changed");
    app.owner().reconcile();
    assertThat(a.text("/data/key")).isEqualTo("2");
    app.rollBackTo("", first);

    assertThat(sandbox.object("ConfigMap", "b").exists()).isFalse();
    app.awaitHeld("RolledBack", sandbox.push(Map.of("README.md", "no object")));
    JsonNode state = app.owner().reconcile();
    assertThat(LiveObject.has(state, "Ready", "True")).isTrue();
    assertThat(message(state, "ChangeHeld"))
        .contains("admin rolled back to " + first, "weir resume");
    assertHealed(a, "1");

    awaitApplied(app.owner(), change("3"));
    app.awaitNothingHeld();
    assertThat(app.records("flux-system")).isEmpty();
  }

  @Test
  void resumingEndsARollbackToANamedRevision() {
    awaitApplied(app.owner(), first);
    awaitApplied(app.owner(), change("2"));
    String third = change("3");
    awaitApplied(app.owner(), third);
    assertThat(app.planRollback("cafe123").at("/change/problem").asText())
        .contains("cafe123", first);

    app.rollBackTo(first.replaceFirst(".*:", "").substring(0, 7), first);
    assertThat(a.text("/data/key")).isEqualTo("1");
    app.resume();

    awaitApplied(app.owner(), third);
    assertThat(a.text("/data/key")).isEqualTo("3");
  }

  @Test
  void aRollbackPrunesANewChildAndTakesBackWhatMovedToIt() {
    String before = sandbox.push(Map.of("app/b.yaml", configMap("b", "1")));
    awaitApplied(app.owner(), before);
    LiveObject moved = sandbox.object("ConfigMap", "b");
    String uid = moved.text("/metadata/uid");
    String after =
        sandbox.push(
            Map.of(
                "app/child.yaml", Apps.child(sandbox, "child", "./child"),
                "child/b.yaml", configMap("b", "2"),
                "child/c.yaml", configMap("c", "2")),
            "app/b.yaml");
    LiveObject child = sandbox.object("Kustomization", "child");
    awaitApplied(child, after);
    awaitApplied(app.owner(), after);
    moved.awaitText("/data/key", "2");

    app.rollBackTo("", before);

    child.awaitGone();
    assertThat(sandbox.object("ConfigMap", "c").exists()).isFalse();
    moved.awaitText("/data/key", "1");
    assertThat(moved.text("/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void aRollbackPassesThePruneGuard() {
    awaitApplied(app.owner(), first);
    awaitApplied(
        app.owner(),
        sandbox.push(
            Map.of("app/a.yaml", configMap("a", "2"), "app/data.yaml", volumeClaim("data"))));

    app.rollBackTo("", first);

    assertThat(message(app.owner().awaitCondition("PruneHeld", "True"), "PruneHeld"))
        .contains("PersistentVolumeClaim");
    assertThat(sandbox.object("PersistentVolumeClaim", "data").text("/metadata/deletionTimestamp"))
        .isEmpty();
  }

  @Test
  void aRollbackUnderAPolicyNeedsItsApproval() {
    awaitApplied(app.owner(), first);
    awaitApplied(app.owner(), change("2"));
    app.policy("approval: true");

    JsonNode plan = app.planRollback("");
    assertThat(plan.at("/change/waits/0/reason").asText()).isEqualTo("AwaitingApproval");
    app.confirm(plan, "");
    app.owner().reconcile();
    assertThat(a.text("/data/key")).isEqualTo("2");

    app.approve(plan);
    a.awaitText("/data/key", "1");
  }

  @Test
  void aRollbackWorksWhileTheNewestCommitIsRefused() {
    awaitApplied(app.owner(), first);
    sandbox.push(
        Map.of(
            "app/a.yaml",
            configMap("a", "2"),
            "app/pod.yaml",
            "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: []}}"));
    app.owner().awaitFailure("ReconciliationFailed");

    app.confirm(app.planRollback(""), "");

    app.owner().awaitReady();
    assertHealed(a, "1");
  }

  @Test
  void aRevisionThatNoLongerGivesItsObjectsIsRefused() {
    awaitApplied(app.owner(), first);
    app.owner().patch("spec: {namePrefix: x-}");
    app.owner().awaitReady();

    assertThat(app.planRollback("").at("/change/problem").asText())
        .contains("gives other objects than it did");
  }

  @Test
  void aPolicyRollsBackWhatFailsAndDoesNotTryItAgain() {
    awaitApplied(app.owner(), first);
    app.policy("onFailure: Rollback");

    String bad = change("bad");

    assertThat(app.owner().awaitFailure("RolledBack")).contains(first, "health check failed");
    app.awaitHeld("RolledBack", bad);
    int mark = sandbox.requests().size();
    app.owner().reconcile();
    app.awaitHeld("RolledBack", sandbox.push(Map.of("README.md", "no object")));
    assertThat(sandbox.requestsSince(mark))
        .noneMatch(request -> request.isWrite() && request.resource().equals("configmaps"));
    assertHealed(a, "1");

    awaitApplied(app.owner(), change("fixed"));
    app.awaitNothingHeld();
  }

  @Test
  void theCheckThatAPolicyAddsDoesNotWaitForAChildThatDependsOnItsParent() {
    awaitApplied(app.owner(), first);
    app.policy("onFailure: Rollback");
    String child =
        Apps.child(sandbox, "child", "./child")
            .replace("prune: true", "prune: true, dependsOn: [{name: app}]");

    String revision =
        sandbox.push(Map.of("app/child.yaml", child, "child/c.yaml", configMap("c", "1")));

    JsonNode applied = awaitApplied(sandbox.object("Kustomization", "child"), revision);
    assertThat(applied.at("/spec/dependsOn/0/name").asText()).isEqualTo("app");
  }

  @Test
  void aRevertEndsAnAutomaticRollbackWithNoApproval() {
    awaitApplied(app.owner(), first);
    app.policy("onFailure: Rollback, approval: true");
    app.approve(app.awaitHeld("AwaitingApproval", change("bad")));
    app.owner().awaitFailure("RolledBack");

    awaitApplied(app.owner(), change("1"));

    app.awaitNothingHeld();
  }

  @Test
  void anAutomaticRollbackDeletesOnlyWhatTheChangeHasCreated() {
    String before =
        sandbox.push(
            Map.of(
                "other/b.yaml",
                configMap("b", "1"),
                "other/c.yaml",
                configMap("c", "1"),
                "other/o.yaml",
                configMap("o", "1")));
    LiveObject other = sandbox.kustomization("other", "path: ./other");
    awaitApplied(other, before);
    awaitApplied(app.owner(), before);
    app.policy("onFailure: Rollback");
    List<LiveObject> moved =
        List.of(sandbox.object("ConfigMap", "b"), sandbox.object("ConfigMap", "c"));
    List<String> uids = moved.stream().map(Apps::uid).toList();
    // The API server gives an object's age in whole seconds.
    Instant older = Instant.now().plusSeconds(1);
    Wait.until("the next second", () -> Instant.now().isAfter(older));

    sandbox.push(
        Map.of(
            "app/new.yaml", deployment("new", ""),
            "app/b.yaml", configMap("b", "1"),
            "app/child.yaml", Apps.child(sandbox, "child", "./child"),
            "child/c.yaml", configMap("c", "1")),
        "other/b.yaml",
        "other/c.yaml");
    other.await("the move", state -> Apps.inventory(state).size() == 1);
    change("bad");

    app.owner().awaitFailure("RolledBack");
    assertThat(message(app.owner().get(), "PrunePending"))
        .contains("/b existed before", "/child takes along");
    assertThat(sandbox.object("Deployment", "new").exists()).isFalse();

    String reverted =
        sandbox.push(
            Map.of(
                "app/a.yaml",
                configMap("a", "1"),
                "other/b.yaml",
                configMap("b", "2"),
                "other/c.yaml",
                configMap("c", "2")),
            "app/new.yaml",
            "app/b.yaml",
            "app/child.yaml",
            "child/c.yaml");
    awaitApplied(app.owner(), reverted);
    moved.forEach(object -> object.awaitText("/data/key", "2"));
    assertThat(moved.stream().map(Apps::uid)).isEqualTo(uids);
  }
}
