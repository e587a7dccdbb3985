package dev.weir.e2e.stack;

import static dev.weir.e2e.gate.Gated.assertHealed;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.gate.Gated;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Stacks and their instances under a DeployPolicy. */
class GatedStackTest {
  private static final String WAITS = "AwaitingApproval";

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Platform platform = new Platform(sandbox);
  private final LiveObject settings = sandbox.object("ConfigMap", "a-settings");

  private String push(String value) {
    return platform.push(Platform.lab(configMap("settings", value), ""));
  }

  @Test
  void aPolicyOnAStackHoldsItsInstancesAndItsCrd() {
    push("1");
    Gated stack = new Gated(sandbox, platform.stack("lab", ""));
    stack.owner().awaitReady();
    Gated instance = new Gated(sandbox, platform.instance("a", ""));
    instance.owner().awaitReady();
    stack.policy("approval: true");
    instance.owner().awaitCondition("Gated", "True");

    JsonNode hold = instance.awaitHeld(WAITS, push("2"));
    instance.owner().awaitReady();
    assertHealed(settings, "1");
    instance.approve(hold);
    settings.awaitText("/data/key", "2");
    instance.awaitNothingHeld();

    stack.owner().patch("spec: {scope: Cluster}");
    assertThat(stack.awaitHeld(WAITS, _ -> true).toString()).contains("spec.scope");
    assertHealed(settings, "2");

    instance.owner().delete();
    JsonNode deletion = instance.awaitHeld(WAITS, "");
    assertThat(settings.exists()).isTrue();
    instance.approve(deletion);
    instance.owner().awaitGone();
    assertThat(instance.records("flux-system")).isEmpty();
  }

  @Test
  void anInstanceWhoseChildFailsIsRolledBack() {
    String first = push("1");
    platform
        .stack(
            "lab",
            "healthCheckExprs: [{apiVersion: v1, kind: ConfigMap, current: \"data.key != 'bad'\", failed: \"data.key == 'bad'\"}]")
        .awaitReady();
    Gated instance = new Gated(sandbox, platform.instance("a", ""));
    instance.owner().awaitReady();
    instance.policy("onFailure: Rollback");

    push("bad");

    assertThat(instance.owner().awaitFailure("RolledBack")).contains(first);
    assertHealed(settings, "1");
    push("fixed");
    settings.awaitText("/data/key", "fixed");
    instance.owner().awaitReady();
  }

  @Test
  void anInstanceGetsAnObjectOnceAGatedOwnerMayGiveItUp() {
    push("1");
    platform.stack("lab", "").awaitReady();
    sandbox.push(
        Map.of("old/a.yaml", configMap("a-settings", "0"), "old/b.yaml", configMap("b", "0")));
    Gated giver = new Gated(sandbox, sandbox.kustomization("old", "path: ./old"));
    giver.owner().awaitReady();
    giver.policy("approval: true");
    String uid = settings.text("/metadata/uid");
    JsonNode hold = giver.awaitHeld(WAITS, sandbox.push(Map.of(), "old/a.yaml"));

    platform.instance("a", "").awaitEvent("has passed that owner's gates");
    assertHealed(settings, "0");
    giver.approve(hold);

    settings.awaitText("/data/key", "1");
    assertThat(settings.text("/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void instancesStayUnderAPolicyUntilTheirStackMayLeaveIt() {
    push("1");
    Gated stack = new Gated(sandbox, platform.stack("lab", ""));
    stack.owner().awaitReady();
    Gated instance = new Gated(sandbox, platform.instance("a", ""));
    instance.owner().awaitReady();
    sandbox.apply(
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: prod}, spec: {approval: true, owners: [{matchLabels: {env: prod}}]}}");
    stack.owner().patch("metadata: {labels: {env: prod}}");
    instance.owner().awaitCondition("Gated", "True");
    instance.awaitHeld(WAITS, push("2"));

    stack.owner().patch("metadata: {labels: {env: null}}");

    JsonNode leaving = stack.awaitHeld(WAITS, _ -> true);
    stack.owner().reconcile();
    instance.owner().reconcile();
    assertHealed(settings, "1");
    stack.approve(leaving);
    settings.awaitText("/data/key", "2");
  }
}
