package dev.weir.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/** An owner, and what a person does to it at the gates with kubectl alone. */
public record Gated(Sandbox sandbox, LiveObject owner) {
  public static final String HOLD = "weir.dev/v1alpha1/Hold";
  public static final String APPROVAL = "weir.dev/v1alpha1/Approval";

  /** Puts it under a policy of its own name with these fields, and waits until that is in force. */
  public LiveObject policy(String fields) {
    LiveObject policy =
        sandbox.apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: %1$s}, spec: {owners: [{name: %1$s}], %2$s}}"
                .formatted(owner.name(), fields));
    owner.awaitCondition("Gated", "True");
    // A run that begins after the policy is seen has stored what is applied.
    owner.reconcile();
    return policy;
  }

  /** The field {@code windows} with a freeze from now to this time. */
  public static String frozenUntil(Instant end) {
    return "windows: [{type: Deny, from: '2020-01-01', until: '%s', reason: stocktaking}]"
        .formatted(end.truncatedTo(ChronoUnit.SECONDS));
  }

  /** Waits for the Hold of a change at a revision, and gives its spec. */
  public JsonNode awaitHeld(String reason, String revision) {
    return awaitHeld(reason, spec -> spec.at("/change/revision").asText().equals(revision));
  }

  public JsonNode awaitHeld(String reason, Predicate<JsonNode> test) {
    JsonNode spec =
        awaitHold(
            "change-", found -> found.path("reason").asText().equals(reason) && test.test(found));
    owner.await(
        "ChangeHeld for " + reason,
        state ->
            LiveObject.has(state, "ChangeHeld", "True")
                && LiveObject.condition(state, "ChangeHeld")
                    .path("reason")
                    .asText()
                    .equals(reason));
    return spec;
  }

  private JsonNode awaitHold(String prefix, Predicate<JsonNode> test) {
    List<JsonNode> found = new ArrayList<>();
    Wait.until(
        "a Hold of " + owner,
        () -> holds(prefix).stream().filter(test).findFirst().map(found::add).isPresent(),
        () -> holds(prefix) + "\n" + owner.find());
    return found.getFirst();
  }

  /** The specs of its Holds whose names begin so. */
  public List<JsonNode> holds(String prefix) {
    return sandbox.list(HOLD).stream()
        .filter(hold -> hold.at("/metadata/name").asText().startsWith(prefix))
        .map(hold -> hold.path("spec"))
        .filter(spec -> spec.at("/owner/name").asText().equals(owner.name()))
        .toList();
  }

  public void awaitNothingHeld() {
    owner.await(
        "no ChangeHeld", state -> LiveObject.condition(state, "ChangeHeld").isMissingNode());
    Wait.until("no Hold", () -> holds("").isEmpty());
  }

  public void approve(JsonNode hold) {
    approve(hold, "");
  }

  /** With a reason it is an override. */
  public LiveObject approve(JsonNode hold, String reason) {
    String token = hold.path("token").asText();
    ObjectNode approval =
        Json.documents(
                "{apiVersion: weir.dev/v1alpha1, kind: Approval, metadata: {name: %s-%s}, spec: {approver: admin, token: '%s', override: %s, reason: '%s'}}"
                    .formatted(
                        reason.isEmpty() ? "plan" : "override",
                        token,
                        token,
                        !reason.isEmpty(),
                        reason))
            .getFirst();
    approval.withObject("/spec").set("owner", hold.path("owner"));
    return sandbox.kube().apply(hold.at("/change/approveIn").asText(), approval);
  }

  /** Asks for a rollback, and gives the spec of the Hold that answers. */
  public JsonNode planRollback(String to) {
    String id = UUID.randomUUID().toString();
    request(id, to, "");
    return awaitHold("rollback-", spec -> spec.at("/change/request").asText().equals(id));
  }

  public void confirm(JsonNode plan, String to) {
    request(plan.at("/change/request").asText(), to, plan.path("token").asText());
  }

  private void request(String id, String to, String token) {
    owner.patch(
        """
        metadata: {annotations: {weir.dev/rollback: '{"id": "%s", "at": "%s", "by": "admin", "to": "%s", "confirmed": "%s"}'}}
        """
            .formatted(id, Instant.now(), to, token));
  }

  /** Rolls back as the command does, and waits until the revision is applied. */
  public void rollBackTo(String to, String revision) {
    JsonNode plan = planRollback(to);
    assertThat(plan.at("/change/problem").asText()).isEmpty();
    assertThat(plan.at("/change/revision").asText()).isEqualTo(revision);
    confirm(plan, to);
    owner.awaitText("/status/lastAppliedRevision", revision);
    owner.patch("metadata: {annotations: {weir.dev/rollback: null}}");
  }

  public void resume() {
    owner.patch("metadata: {annotations: {weir.dev/resumed-at: '%s'}}".formatted(Instant.now()));
  }

  /** The Secrets in which Weir keeps what the owner has applied. */
  public List<JsonNode> records(String weirNamespace) {
    return sandbox.kube().list("Secret", weirNamespace).stream()
        .filter(secret ->
            secret
                .at("/metadata/annotations/owner")
                .asText()
                .endsWith("/" + sandbox.namespace() + "/" + owner.name()))
        .toList();
  }

  /** Edits a ConfigMap by hand, and waits until it has its value back. */
  public static void assertHealed(LiveObject configMap, String value) {
    assertThat(configMap.text("/data/key")).isEqualTo(value);
    configMap.patch("data: {key: edited}");
    configMap.await(
        "the edit to be undone", live -> !live.at("/data/key").asText().equals("edited"));
    assertThat(configMap.text("/data/key")).isEqualTo(value);
  }
}
