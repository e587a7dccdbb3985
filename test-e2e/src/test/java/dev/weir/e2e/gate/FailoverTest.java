package dev.weir.e2e.gate;

import static dev.weir.e2e.gate.Gated.assertHealed;
import static dev.weir.e2e.gate.Gated.frozenUntil;
import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Every gate stays as it was when the leader is killed, and a standby with an empty disk takes
 * over.
 */
class FailoverTest {
  private static final String[] FLAGS = {
    "--enable-leader-election",
    "--leader-election-lease-duration=20s",
    "--leader-election-renew-deadline=15s"
  };
  private static final List<String> NAMES =
      List.of(
          "approved",
          "frozen",
          "promoted",
          "failed",
          "pinned",
          "dependant",
          "invalid",
          "rebuilt",
          "lost",
          "staging");

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Map<String, String> environment = Map.of("RUNTIME_NAMESPACE", sandbox.namespace());

  private Gated owner(String name) {
    return new Gated(sandbox, sandbox.object("Kustomization", name));
  }

  private LiveObject configOf(String name) {
    return sandbox.object("ConfigMap", name);
  }

  private String push(String value) {
    return sandbox.push(
        NAMES.stream()
            .collect(
                Collectors.toMap(
                    name -> name + "/a.yaml",
                    name ->
                        configMap(
                            name, name.equals("failed") && value.equals("2") ? "bad" : value))));
  }

  @Test
  void whatWaitsGoesOnWaitingAndWhatIsAppliedIsHealed() {
    WeirProcess leader = sandbox.startOwnWeir(environment, FLAGS);
    String first = push("1");
    Map<String, String> specs =
        Map.of("failed", PinTest.CHECKED, "dependant", "dependsOn: [{name: approved}]");
    NAMES.forEach(name ->
        sandbox.kustomization(name, "path: ./" + name + "\n" + specs.getOrDefault(name, "")));
    NAMES.forEach(name -> awaitApplied(owner(name).owner(), first));
    Stream.of("approved", "rebuilt", "lost").forEach(name -> owner(name).policy("approval: true"));
    LiveObject freeze = owner("frozen").policy(frozenUntil(Instant.now().plus(Duration.ofDays(1))));
    LiveObject promotion = owner("promoted").policy("after: [{name: staging, soak: 24h}]");
    owner("failed").policy("onFailure: Rollback");
    owner("invalid").policy("windows: [{type: Allow, schedule: daily, duration: 1h}]");

    String second = push("2");
    awaitApplied(owner("pinned").owner(), second);
    owner("pinned").rollBackTo("", first);
    owner("lost").owner().patch("spec: {commonMetadata: {labels: {tier: web}}}");
    Map<String, String> reasons =
        Map.of(
            "approved", "AwaitingApproval",
            "frozen", "OutsideWindow",
            "promoted", "AwaitingPromotion",
            "failed", "RolledBack",
            "pinned", "RolledBack",
            "dependant", "DependencyHeld",
            "invalid", "PolicyInvalid",
            "rebuilt", "AwaitingApproval");
    reasons.forEach((name, reason) -> owner(name).awaitHeld(reason, second));
    owner("failed").owner().awaitFailure("RolledBack");
    owner("lost").awaitHeld("AwaitingApproval", spec -> spec.toString().contains("tier"));
    JsonNode plan = owner("approved").awaitHeld("AwaitingApproval", second);

    List<String> flags =
        Stream.concat(
                Stream.of(FLAGS),
                Stream.of(
                    "--watch-label-selector=" + Sandbox.SHARD_LABEL + "=" + sandbox.namespace()))
            .toList();
    try (WeirProcess standby = new WeirProcess(sandbox.plane(), environment, flags).awaitReady()) {
      leader.kill();
      Stream.of("rebuilt", "lost")
          .flatMap(name -> owner(name).records(sandbox.namespace()).stream())
          .filter(secret -> secret.path("metadata").has("ownerReferences"))
          .forEach(part -> sandbox.object("Secret", part.at("/metadata/name").asText()).delete());
      NAMES.forEach(name -> configOf(name).patch("data: {key: edited}"));

      reasons.forEach((name, reason) -> {
        configOf(name)
            .await(
                "the edit to be undone", live -> !live.at("/data/key").asText().equals("edited"));
        owner(name).owner().reconcile();
        owner(name).awaitHeld(reason, second);
        assertHealed(configOf(name), "1");
      });
      assertThat(message(owner("lost").owner().awaitCondition("NotHealed", "True"), "NotHealed"))
          .contains("cannot be rebuilt");
      assertThat(configOf("lost").text("/data/key")).isEqualTo("edited");
      assertThat(standby.log()).contains("became the leader");

      owner("approved").approve(plan);
      freeze.patch("spec: {%s}".formatted(frozenUntil(Instant.now().plusSeconds(2))));
      promotion.patch("spec: {after: [{name: staging, soak: 1s}]}");
      owner("pinned").resume();
      owner("lost").approve(owner("lost").awaitHeld("AwaitingApproval", second));
      for (String name : List.of("approved", "dependant", "frozen", "promoted", "pinned", "lost")) {
        awaitApplied(owner(name).owner(), second);
        assertThat(configOf(name).text("/data/key")).isEqualTo("2");
      }
      assertThat(LiveObject.condition(owner("lost").owner().get(), "NotHealed")).isEmpty();
    }
  }
}
