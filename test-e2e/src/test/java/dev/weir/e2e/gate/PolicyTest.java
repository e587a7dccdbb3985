package dev.weir.e2e.gate;

import static dev.weir.e2e.gate.Gated.assertHealed;
import static dev.weir.e2e.gate.Gated.frozenUntil;
import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.child;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a DeployPolicy holds back from a Kustomization, and what goes on meanwhile. */
class PolicyTest {
  private static final String APPROVAL = "approval: true";
  private static final String WAITS = "AwaitingApproval";

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final String frozen = frozenUntil(Instant.now().plus(Duration.ofDays(3)));
  private final LiveObject a = sandbox.object("ConfigMap", "a");
  private final LiveObject b = sandbox.object("ConfigMap", "b");

  private Gated deploy(String spec) {
    sandbox.push(Map.of("app/a.yaml", configMap("a", "1"), "app/b.yaml", configMap("b", "1")));
    LiveObject app = sandbox.kustomization("app", "path: ./app\n" + spec);
    app.awaitReady();
    return new Gated(sandbox, app);
  }

  private String change(String value) {
    return sandbox.push(Map.of("app/a.yaml", configMap("a", value)));
  }

  @Test
  void aChangeWaitsForTheApprovalOfThatVeryPlan() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    String applied = sandbox.push(Map.of("README.md", "no object"));
    awaitApplied(app.owner(), applied);

    JsonNode first =
        app.awaitHeld(WAITS, sandbox.push(Map.of("app/a.yaml", configMap("a", "2")), "app/b.yaml"));

    assertThat(first.at("/change/appliedRevision").asText()).isEqualTo(applied);
    assertThat(first.path("objects").findValuesAsText("action"))
        .containsExactly("pruned", "changed");
    assertThat(first.at("/objects/1/fields/0/path").asText()).isEqualTo("data.key");
    app.owner().awaitEvent("asks for an approval");
    JsonNode asked = app.owner().reconcile();
    assertThat(LiveObject.has(asked, "Ready", "True")).isTrue();
    assertThat(asked.at("/status/lastAppliedRevision").asText()).isEqualTo(applied);
    assertHealed(a, "1");
    assertHealed(b, "1");

    String latest = change("3");
    JsonNode second = app.awaitHeld(WAITS, latest);
    app.approve(first);
    app.owner().reconcile();
    assertThat(a.text("/data/key")).isEqualTo("1");

    latest = sandbox.push(Map.of("README.md", "still no object"));
    assertThat(app.awaitHeld(WAITS, latest).path("token")).isEqualTo(second.path("token"));
    app.approve(second);

    awaitApplied(app.owner(), latest);
    assertThat(a.text("/data/key")).isEqualTo("3");
    assertThat(b.exists()).isFalse();
    app.owner().awaitEvent("approved by admin");
    app.awaitNothingHeld();
    Wait.until("the Approvals to go", () -> sandbox.list(Gated.APPROVAL).isEmpty());
  }

  @Test
  void theManualsRecipesAreValid() throws IOException {
    String page = Files.readString(Host.ROOT.resolve("docs/release-control.md"));
    List<LiveObject> policies =
        Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL)
            .matcher(page)
            .results()
            .map(block -> sandbox.apply(block.group(1)))
            .toList();

    assertThat(policies).hasSize(4).allSatisfy(LiveObject::awaitReady);
  }

  @Test
  void anOwnerThatNoPolicySelectsCostsNoRequestForTheGates() {
    Gated app = deploy("");
    sandbox
        .apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: other}, spec: {approval: true, owners: [{name: other}]}}")
        .awaitReady();
    int mark = sandbox.requests().size();

    awaitApplied(app.owner(), change("2"));

    assertThat(sandbox.requestsSince(mark))
        .extracting(ApiRequest::resource)
        .contains("configmaps")
        .doesNotContain("holds", "approvals", "deploypolicies", "secrets");
    assertThat(app.records("flux-system")).isEmpty();
  }

  @Test
  void aPolicyThatComesWithItsOwnerInOneCommitIsAppliedFirst() {
    sandbox.push(
        Map.of(
            "root/app.yaml", child(sandbox, "app", "./app"),
            "root/policy.yaml",
                "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: app}, spec: {approval: true, owners: [{name: app}]}}",
            "app/a.yaml", configMap("a", "1")));

    sandbox.kustomization("root", "path: ./root");

    sandbox.object("Kustomization", "app").awaitFailure(WAITS);
    assertThat(sandbox.requests())
        .filteredOn(request -> request.isWrite() && request.name().equals("app"))
        .first()
        .returns("deploypolicies", ApiRequest::resource);
    assertThat(a.exists()).isFalse();
  }

  @Test
  void anApprovalServesOnce() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    JsonNode first = app.awaitHeld(WAITS, change("2"));
    app.approve(first);
    a.awaitText("/data/key", "2");
    app.approve(app.awaitHeld(WAITS, change("1")));
    a.awaitText("/data/key", "1");

    JsonNode again = app.awaitHeld(WAITS, change("2"));

    assertThat(again.path("token")).isNotEqualTo(first.path("token"));
  }

  @Test
  void aSpecAndAVariableWaitAsACommitDoesAndNoSecretShows() {
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {word: first-secret}}");
    Gated app = deploy("postBuild: {substituteFrom: [{kind: Secret, name: vars}]}");
    awaitApplied(app.owner(), change("${word}"));
    app.policy(APPROVAL);

    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {word: second-secret}}");
    app.owner().reconcile();
    JsonNode hold = app.awaitHeld(WAITS, _ -> true);
    assertThat(hold.toString()).contains("data.key").doesNotContain("-secret");

    app.owner().patch("spec: {commonMetadata: {labels: {tier: web}}}");
    app.awaitHeld(WAITS, spec -> spec.toString().contains("tier"));
    app.owner().awaitReady();
    assertHealed(a, "first-secret");
    assertThat(a.text("/metadata/labels/tier")).isEmpty();
  }

  @Test
  void turningPruneOnTakesANewApproval() {
    Gated app = deploy("prune: false");
    app.policy(APPROVAL + ", " + frozen);
    JsonNode orphans = app.awaitHeld(WAITS, sandbox.push(Map.of(), "app/b.yaml"));
    app.approve(orphans);
    app.awaitHeld("OutsideWindow", _ -> true);

    app.owner().patch("spec: {prune: true}");

    assertThat(app.awaitHeld(WAITS, _ -> true).at("/objects/0/action").asText())
        .isEqualTo("pruned");
  }

  @Test
  void aFreezeEndsByItselfAndAnOverridePassesIt() {
    Gated app = deploy("");
    LiveObject policy = app.policy(frozen);
    JsonNode hotFix = app.awaitHeld("OutsideWindow", change("2"));
    assertThat(hotFix.path("summary").asText()).contains("stocktaking");
    assertThat(frozen).contains(hotFix.at("/change/goesAt").asText("no time"));
    app.approve(hotFix);
    app.owner().reconcile();
    assertThat(a.text("/data/key")).isEqualTo("1");

    app.approve(hotFix, "the shop is down");
    a.awaitText("/data/key", "2");
    app.owner().awaitEvent("override by admin: the shop is down");

    app.awaitHeld("OutsideWindow", change("3"));
    Instant end = Instant.now().plusSeconds(4).truncatedTo(ChronoUnit.SECONDS);
    policy.patch("spec: {%s}".formatted(frozenUntil(end)));
    a.awaitText("/data/key", "3");
    assertThat(Instant.now()).isAfter(end);
  }

  @Test
  void theRetryOfAChangeThatFailedObeysAWindowThatHasClosedSince() {
    Gated app = deploy("");
    LiveObject policy = app.policy("onFailure: Rollback");
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {serviceAccountName: late, containers: [{name: c, image: i}], priorityClassName: %s}}"
            .formatted(sandbox.namespace());
    String revision = sandbox.push(Map.of("app/a.yaml", configMap("a", "2"), "app/pod.yaml", pod));
    app.owner().awaitFailure("ReconciliationFailed");
    policy.patch("spec: {%s}".formatted(frozen));
    app.awaitHeld("OutsideWindow", revision);

    sandbox.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: late}}");
    sandbox.apply(
        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 1}"
            .formatted(sandbox.namespace()));
    app.owner().reconcile();

    assertThat(sandbox.object("Pod", "p").exists()).isFalse();
    assertThat(a.text("/data/key")).isEqualTo("1");
    assertHealed(b, "1");
  }

  @Test
  void allPoliciesMustAgreeAndOneThatCannotBeReadHolds() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    LiveObject broken =
        sandbox.apply(
            """
            apiVersion: weir.dev/v1alpha1
            kind: DeployPolicy
            metadata: {name: nights}
            spec:
              owners: [{kind: Kustomization}]
              windows: [{type: Deny, schedule: '0 22 * * *', duration: 8h, timeZone: Europe/Berln}]
            """);
    app.owner().await("both policies", state -> message(state, "Gated").contains("nights"));

    JsonNode hold = app.awaitHeld("PolicyInvalid", change("2"));
    assertThat(hold.path("summary").asText()).contains("Europe/Berln", "asks for an approval");
    app.approve(hold, "even so");
    app.owner().reconcile();
    assertHealed(a, "1");

    broken.delete();
    a.awaitText("/data/key", "2");
  }

  @Test
  void onlyAPolicyInWeirsNamespaceReachesAnother() {
    Gated app = deploy("");
    String policy =
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: %1$s}, spec: {approval: true, owners: [{namespace: %1$s}]}}"
            .formatted(sandbox.namespace());
    try (Sandbox tenant = new Sandbox()) {
      tenant.apply(policy);
      awaitApplied(app.owner(), change("2"));

      LiveObject platform = sandbox.kube().apply("flux-system", policy);
      JsonNode state = app.owner().awaitCondition("Gated", "True");
      assertThat(message(state, "Gated"))
          .contains("flux-system/")
          .doesNotContain(tenant.namespace());
      ObjectNode hold = (ObjectNode) app.awaitHeld(WAITS, change("3"));
      hold.withObject("/change").put("approveIn", tenant.namespace());
      app.approve(hold);
      app.owner().reconcile();
      assertThat(a.text("/data/key")).isEqualTo("2");

      platform.delete();
      a.awaitText("/data/key", "3");
      app.awaitNothingHeld();
      assertThat(app.records("flux-system")).isEmpty();
    }
  }

  @Test
  void takingOffALabelIsNoWayAroundAPolicy() {
    Gated app = deploy("");
    sandbox.apply(
        "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: prod}, spec: {approval: true, owners: [{matchLabels: {env: prod}}]}}");
    app.owner().patch("metadata: {labels: {env: prod}}");
    app.owner().awaitCondition("Gated", "True");

    app.owner().patch("metadata: {labels: {env: null}}");
    JsonNode hold = app.awaitHeld(WAITS, change("2"));

    assertThat(hold.at("/objects/0/detail").asText()).contains("out of DeployPolicy");
    assertHealed(a, "1");
    app.approve(hold);
    a.awaitText("/data/key", "2");
    app.owner().await("no policy", state -> LiveObject.condition(state, "Gated").isMissingNode());
  }

  @Test
  void aNewOwnerAndADeletedOneWaitToo() {
    sandbox
        .apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: all}, spec: {approval: true, owners: [{name: '*'}]}}")
        .awaitExists();
    String revision = change("1");
    Gated app = new Gated(sandbox, sandbox.kustomization("app", "path: ./app"));
    app.owner().awaitFailure(WAITS);
    assertThat(a.exists()).isFalse();
    app.approve(app.awaitHeld(WAITS, revision));
    awaitApplied(app.owner(), revision);

    app.owner().delete();
    JsonNode deletion = app.awaitHeld(WAITS, "");
    assertThat(deletion.at("/objects/0/action").asText()).isEqualTo("pruned");
    assertThat(a.exists()).isTrue();
    app.approve(deletion);

    app.owner().awaitGone();
    assertThat(a.exists()).isFalse();
    assertThat(app.records("flux-system")).isEmpty();
    assertThat(app.holds("")).isEmpty();
  }

  @Test
  void dependantsWaitWithoutFailingAndAreHealed() {
    Gated app = deploy("");
    sandbox.push(Map.of("middle/m.yaml", configMap("m", "1"), "last/z.yaml", configMap("z", "1")));
    LiveObject middle = sandbox.kustomization("middle", "path: ./middle\ndependsOn: [{name: app}]");
    Gated last =
        new Gated(
            sandbox, sandbox.kustomization("last", "path: ./last\ndependsOn: [{name: middle}]"));
    last.owner().awaitReady();
    app.policy(APPROVAL);

    String revision =
        sandbox.push(Map.of("app/a.yaml", configMap("a", "2"), "last/z.yaml", configMap("z", "2")));

    last.awaitHeld("DependencyHeld", revision);
    last.owner().awaitReady();
    middle.awaitReady();
    assertHealed(sandbox.object("ConfigMap", "z"), "1");
    assertHealed(sandbox.object("ConfigMap", "m"), "1");

    app.approve(app.awaitHeld(WAITS, revision));

    awaitApplied(last.owner(), revision);
    assertThat(a.text("/data/key")).isEqualTo("2");
    last.awaitNothingHeld();
    assertThat(last.records("flux-system")).isEmpty();
  }

  @Test
  void aParentStaysReadyOverAChildThatWaitsAndItsDependantsWait() {
    sandbox.push(
        Map.of(
            "root/app.yaml", child(sandbox, "app", "./app"),
            "app/a.yaml", configMap("a", "1"),
            "last/z.yaml", configMap("z", "1")));
    LiveObject root = sandbox.kustomization("root", "path: ./root\nwait: true");
    Gated last =
        new Gated(
            sandbox, sandbox.kustomization("last", "path: ./last\ndependsOn: [{name: root}]"));
    last.owner().awaitReady();
    Gated app = new Gated(sandbox, sandbox.object("Kustomization", "app"));
    app.policy(APPROVAL);

    String revision =
        sandbox.push(Map.of("app/a.yaml", configMap("a", "2"), "last/z.yaml", configMap("z", "2")));

    awaitApplied(root, revision);
    last.awaitHeld("DependencyHeld", revision);
    app.approve(app.awaitHeld(WAITS, revision));
    awaitApplied(last.owner(), revision);
    assertThat(a.text("/data/key")).isEqualTo("2");
  }

  @Test
  void anotherOwnerTakesNoObjectFromOneWhoseChangeWaits() {
    Gated app = deploy("");
    sandbox.push(Map.of("other/o.yaml", configMap("o", "1")));
    LiveObject other = sandbox.kustomization("other", "path: ./other");
    other.awaitReady();
    app.policy(APPROVAL);
    String uid = b.text("/metadata/uid");

    String revision = sandbox.push(Map.of("other/b.yaml", configMap("b", "2")), "app/b.yaml");

    awaitApplied(other, revision);
    JsonNode hold = app.awaitHeld(WAITS, revision);
    assertHealed(b, "1");

    app.approve(hold);

    b.awaitText("/data/key", "2");
    assertThat(b.text("/metadata/uid")).isEqualTo(uid);
    other.await(
        "no conflict", state -> LiveObject.condition(state, "OwnershipConflict").isMissingNode());
  }

  @Test
  void whatIsAppliedIsHealedAlsoWhileALaterCommitFailsToBuild() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    app.awaitHeld(WAITS, change("2"));

    sandbox.push(Map.of("app/broken.yaml", "{"));

    app.owner().awaitFailure("BuildFailed");
    assertHealed(a, "1");
  }

  @Test
  void aNewChildThatWaitsDoesNotHaveItsParentRolledBack() {
    Gated app = deploy("wait: true");
    app.policy("onFailure: Rollback");
    sandbox
        .apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: child}, spec: {approval: true, owners: [{name: child}]}}")
        .awaitReady();

    String revision =
        sandbox.push(
            Map.of(
                "app/child.yaml",
                child(sandbox, "child", "./child"),
                "child/c.yaml",
                configMap("c", "1")));

    awaitApplied(app.owner(), revision);
    assertThat(message(app.owner().awaitCondition("ChangeHeld", "False"), "ChangeHeld"))
        .contains("/child");
    Gated child = new Gated(sandbox, sandbox.object("Kustomization", "child"));
    child.approve(child.awaitHeld(WAITS, revision));
    app.awaitNothingHeld();
    app.owner().awaitReady();
    sandbox.object("ConfigMap", "c").awaitExists();
  }

  @Test
  void healingUsesThePresentAccountAndADeletionTheClusterThatHasTheObjects() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    app.awaitHeld(WAITS, change("2"));

    app.owner().patch("spec: {serviceAccountName: powerless}");
    a.patch("data: {key: edited}");
    assertThat(app.owner().awaitFailure("ReconciliationFailed")).contains("powerless");

    app.owner().patch("spec: {serviceAccountName: null, kubeConfig: {secretRef: {name: other}}}");
    app.awaitHeld(WAITS, spec -> spec.toString().contains("kubeConfig"));
    app.owner().delete();
    app.approve(app.awaitHeld(WAITS, ""));

    app.owner().awaitGone();
    assertThat(a.exists()).isFalse();
  }

  @Test
  void whatFluxHasAppliedMeanwhileIsNotHealedBackToTheRecord() {
    Gated app = deploy("");
    app.policy(APPROVAL);
    app.owner().patch("spec: {suspend: true}");
    app.owner().awaitText("/status/observedGeneration", "2");
    // The history's times are in whole seconds.
    Instant later = Instant.now().plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
    Wait.until("the next second", () -> Instant.now().isAfter(later));
    a.patch("data: {key: '2'}");
    app.owner()
        .patchStatus(
            """
            history:
              - {digest: 'sha256:2', firstReconciled: '%1$s', lastReconciled: '%1$s', lastReconciledDuration: 1s,
                 lastReconciledStatus: ReconciliationSucceeded, totalReconciliations: 1}
            """
                .formatted(later));
    String revision = change("3");

    app.owner().patch("spec: {suspend: false}");

    JsonNode hold = app.awaitHeld(WAITS, revision);
    app.owner().awaitCondition("NotHealed", "True");
    assertThat(a.text("/data/key")).isEqualTo("2");
    app.approve(hold);
    a.awaitText("/data/key", "3");
  }

  @Test
  void aPauseThatEndsInAFreezeLetsNoPartOfAChangeThrough() {
    Gated app = deploy("");
    LiveObject policy = app.policy(APPROVAL);
    a.patch("metadata: {annotations: {weir.dev/paused-until: '2099-01-01T00:00:00Z'}}");
    String revision = change("2");
    app.approve(app.awaitHeld(WAITS, revision));
    awaitApplied(app.owner(), revision);
    assertThat(LiveObject.has(app.owner().reconcile(), "Ready", "True")).isTrue();
    policy.patch("spec: {%s}".formatted(frozen));
    assertThat(app.awaitHeld("OutsideWindow", revision).toString()).contains("data.key");

    a.patch("metadata: {annotations: {weir.dev/paused-until: null}}");

    app.owner().reconcile();
    assertHealed(b, "1");
    assertThat(a.text("/data/key")).isEqualTo("1");
    policy.patch("spec: {windows: null}");
    a.awaitText("/data/key", "2");
    Wait.until("the Approval to go", () -> sandbox.list(Gated.APPROVAL).isEmpty());
  }
}
