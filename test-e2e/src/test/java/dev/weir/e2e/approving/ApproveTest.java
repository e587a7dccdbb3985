package dev.weir.e2e.approving;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.approving.Team.Person;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code weir approve} for a held change, and what the other commands say of one. */
class ApproveTest {
  @AutoClose private final Team team = new Team();

  @Test
  void anEditorSeesTheDiffAndOnlyAnApproverReleasesIt() {
    team.deploy("1");
    team.gate("approval: true");
    team.hold("2\\e[2J\\nApproved.");
    Person editor = team.person("editor", "view", "edit");
    Person approver = team.person("approver", "approve");

    Command refused = editor.weir("approve", "ks/app", "-n", team.namespace, "--yes");
    assertThat(refused.exit()).isEqualTo(2);
    assertThat(refused.out())
        .containsSubsequence(
            "changed ConfigMap/" + team.namespace + "/a",
            "data.value",
            "\n- ",
            "\n+ ",
            "AwaitingApproval")
        .doesNotContain("\u001b", "\nApproved.");
    assertThat(refused.err()).contains(editor.name() + " may not approve", team.namespace);

    assertThat(approver.weir("approve", "-n", team.namespace).ok())
        .contains(team.id + ": a change of 1 object");
    assertThat(approver.weir("approve", team.namespace + "/app").err()).contains("pass --yes");
    Command.run(
            "kubectl",
            "--kubeconfig=" + approver.kubeconfig(),
            "config",
            "set-context",
            "--current",
            "--namespace=" + team.namespace)
        .ok();
    assertThat(approver.weir("approve", "app", "--yes").err()).contains("did you mean " + team.id);
    assertThat(team.sandbox.list("Approval")).isEmpty();
    assertThat(team.value().text("/data/value")).isEqualTo("1");

    Command approved = approver.weir("approve", "kustomization/app", "--yes");
    assertThat(approved.err()).contains("Approved as " + approver.name(), "nothing else");
    team.value().await("change", state -> state.at("/data/value").asText().startsWith("2"));
    team.app.awaitEvent("approved by " + approver.name());
  }

  @Test
  void anApprovalInAnotherNamespaceReleasesNothing() {
    try (Team other = new Team()) {
      team.deploy("1");
      team.gate("approval: true");
      JsonNode hold = team.hold("2").path("spec");
      Person tenant = other.person("approver", "approve");
      String token = hold.path("token").asText();
      String approval =
          "{apiVersion: weir.dev/v1alpha1, kind: Approval, metadata: {name: plan-%s}, spec: {approver: '%s', token: '%s', owner: %s}}"
              .formatted(token, tenant.name(), token, hold.path("owner"));
      Path file =
          Host.write(Host.folder("approval").resolve("a.yaml"), Json.yaml(approval).toString());

      Command.run(
              "kubectl",
              "--kubeconfig=" + tenant.kubeconfig(),
              "-n",
              other.namespace,
              "create",
              "-f=" + file)
          .ok();
      assertThat(
              Command.run(
                      "kubectl",
                      "--kubeconfig=" + tenant.kubeconfig(),
                      "-n",
                      team.namespace,
                      "create",
                      "-f=" + file)
                  .err())
          .contains("forbidden");

      team.app.reconcile();
      assertThat(team.value().text("/data/value")).isEqualTo("1");
      assertThat(LiveObject.has(team.app.get(), "ChangeHeld", "True")).isTrue();
    }
  }

  @Test
  void aFreezeNeedsNobodyAndOnlyAnOverrideWithAReasonPassesIt() {
    team.deploy("1");
    team.sandbox.push(Map.of("next/b.yaml", Team.configMap("b", "1")));
    LiveObject next =
        team.sandbox.kustomization("next", "{path: ./next, dependsOn: [{name: app}]}");
    next.awaitReady();
    team.gate(Team.FREEZE);
    String revision = team.hold("2").at("/spec/change/revision").asText();
    next.awaitCondition("ChangeHeld", "False");
    String release = "weir approve " + team.id + " --override --reason TEXT";

    assertThat(team.admin.weir("status", "-n", team.namespace).ok())
        .containsSubsequence(
            "gated", team.id, "next waits for it", "stocktaking", "It goes at 2090-01-02", release)
        .doesNotContain("behind", "failing");
    JsonNode why =
        Json.parse(team.admin.weir("why", "ks/next", "-n", team.namespace, "-o=json").ok());
    assertThat(why.at("/cause/reason").asText()).isEqualTo("OutsideWindow");
    assertThat(why.path("advice").asText()).contains(release);
    assertThat(Json.parse(team.admin.weir("history", team.id, "-o=json").ok()).path("changes"))
        .anyMatch(row ->
            row.path("revision").asText().equals(revision)
                && row.path("outcome").asText().equals("OutsideWindow"));
    assertThat(team.sandbox.weir().metrics())
        .containsPattern(
            "weir_change_held\\{[^}]*%s\",name=\"app\",reason=\"OutsideWindow\",?} 1"
                .formatted(team.namespace));

    assertThat(team.admin.weir("approve", team.id, "--yes").err())
        .contains("needs no approval", "--override");
    assertThat(team.admin.weir("approve", team.id, "--yes", "--override").err())
        .contains("needs --reason");
    assertThat(team.sandbox.list("Approval")).isEmpty();

    team.admin
        .weir(
            "approve",
            "kustomization/app",
            "-n",
            team.namespace,
            "--yes",
            "--override",
            "--reason=INC-42")
        .ok();
    team.value().awaitText("/data/value", "2");
    team.app.awaitEvent("INC-42");
  }

  @Test
  void aPolicyThatCannotBeReadIsAProblemThatNoApprovalEnds() {
    team.deploy("1");
    team.gate("approval: true, windows: [{type: Allow, schedule: 'at noon', duration: 1h}]");
    team.hold("2");
    team.sandbox.object("DeployPolicy", "gate").awaitCondition("Ready", "False");

    Command status = team.admin.weir("status", "-n", team.namespace);
    assertThat(status.exit()).isEqualTo(1);
    assertThat(status.out())
        .containsPattern("failing +DeployPolicy/")
        .containsPattern("held +" + team.id);
    assertThat(team.admin.weir("approve", team.id, "--yes").err()).contains("no approval releases");
    assertThat(team.sandbox.list("Approval")).isEmpty();
  }

  @Test
  void statusAndWhyFollowAParentToItsChildWhoseFirstChangeIsHeld() {
    team.sandbox.kube().awaitApprovalsChecked();
    team.sandbox
        .apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: gate}, spec: {owners: [{name: app}], %s}}"
                .formatted(Team.FREEZE))
        .awaitReady();
    team.sandbox.push(
        Map.of(
            "app/a.yaml",
            Team.configMap("a", "1"),
            "next/b.yaml",
            Team.configMap("b", "1"),
            "parent/app.yaml",
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: app}
            spec: {interval: 1h, path: ./app, prune: true, targetNamespace: %s, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(team.namespace)));
    LiveObject parent = team.sandbox.kustomization("parent", "{path: ./parent, wait: true}");
    LiveObject next =
        team.sandbox.kustomization("next", "{path: ./next, dependsOn: [{name: parent}]}");

    parent.awaitCondition("ChangeHeld", "False");
    next.awaitFailure("DependencyHeld");
    assertThat(team.admin.weir("status", "-n", team.namespace).ok())
        .containsPattern("gated +" + team.id)
        .contains("1 gated, 2 waiting");
    assertThat(team.admin.weir("why", "ks/next", "-n", team.namespace).ok())
        .startsWith(team.id + " is gated");

    team.sandbox.object("DeployPolicy", "gate").delete();
    next.awaitReady();
    assertThat(parent.events()).noneMatch(event -> event.path("type").asText().equals("Warning"));
  }

  @Test
  void aPolicyThatSelectsNothingByASlipIsAProblem() {
    team.deploy("1");
    team.sandbox
        .apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: gate}, spec: {owners: [{name: apps}, {kind: ArtifactGenerator, name: bundle}], approval: true}}")
        .awaitCondition("Suspect", "True");

    assertThat(team.admin.weir("status", "-n", team.namespace).out())
        .containsPattern("failing +DeployPolicy/")
        .contains("did you mean \"app\"")
        .doesNotContain("ArtifactGenerator");
  }

  @Test
  void aPruneAndAChangeOfOneOwnerAreApprovedApart() {
    team.deploy("1");
    team.sandbox.push(Map.of("app/a.yaml", ""));
    team.app.awaitCondition("PruneHeld", "True");
    team.gate("approval: true");
    team.sandbox.push(Map.of("app/b.yaml", Team.configMap("b", "1")));
    team.app.awaitCondition("ChangeHeld", "True");

    Command both = team.admin.weir("approve", team.namespace + "/app", "--yes");
    assertThat(both.exit()).isEqualTo(2);
    assertThat(both.err()).contains("--only change or --only prune");

    team.admin.weir("approve", team.namespace + "/app", "--only=change", "--yes").ok();
    team.sandbox.object("ConfigMap", "b").awaitExists();
    assertThat(team.app.get().at("/metadata/annotations").has("weir.dev/prune-approved")).isFalse();
  }
}
