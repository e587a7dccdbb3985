package dev.weir.e2e.approving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.approving.Team.Person;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Daemon;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** {@code weir rollback}. */
class RollbackCommandTest {
  private static final String REQUEST = "/metadata/annotations/weir.dev~1rollback";

  @AutoClose private final Team team = new Team();

  @Test
  void showsThePlanAsksAndPinsTheOwnerUntilItsObjectsChange() {
    team.deploy("1");
    team.deploy("2");
    Person editor = team.person("editor", "view", "edit");

    assertThat(editor.weir("rollback", team.id, "--to=ffffffff", "--yes").err())
        .contains("cannot be rolled back", "ffffffff");
    Command unconfirmed = editor.weir("rollback", team.id);
    assertThat(unconfirmed.exit()).isEqualTo(2);
    assertThat(unconfirmed.out())
        .containsSubsequence("data.value", "-", "2", "+", "1", "a rollback of 1 object");
    assertThat(team.app.text(REQUEST)).isEmpty();
    assertThat(team.value().text("/data/value")).isEqualTo("2");

    assertThat(editor.weir("rollback", "ks/app", "-n", team.namespace, "--yes").ok())
        .contains("is rolled back to", "and Ready");
    assertThat(team.value().text("/data/value")).isEqualTo("1");
    assertThat(team.app.text(REQUEST)).isEmpty();

    assertThat(team.admin.weir("status", "-n", team.namespace).out())
        .containsSubsequence(
            "held", team.id, editor.name() + " rolled back to", "weir resume " + team.id);
    assertThat(team.admin.weir("history", team.id).ok()).contains("Pinned");
    assertThat(team.admin.weir("approve", team.id, "--yes").err())
        .contains("no approval ends that");

    team.push("3");
    team.value().awaitText("/data/value", "3");
  }

  @Test
  void passesTheGatesLikeAnyChange() {
    team.deploy("1");
    team.deploy("2");
    team.gate("approval: true, " + Team.FREEZE);
    Person editor = team.person("editor", "view", "edit");

    Command frozen = team.admin.weir("rollback", team.id, "--yes");
    assertThat(frozen.err()).contains("stocktaking", "pass --override").doesNotContain("\u001b");
    assertThat(frozen.out()).contains("OutsideWindow").doesNotContain("goes by itself");
    assertThat(editor.weir("rollback", team.id, "--yes", "--override", "--reason=INC-42").err())
        .contains("may not approve");
    assertThat(team.value().text("/data/value")).isEqualTo("2");

    team.admin.weir("rollback", team.id, "--yes", "--override", "--reason=INC-42").ok();
    assertThat(team.value().text("/data/value")).isEqualTo("1");
  }

  @Test
  void tellsOfDataThatTheGuardKeeps() {
    team.deploy("0");
    String revision =
        team.sandbox.push(
            Map.of(
                "app/claim.yaml",
                "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"));
    team.app.awaitText("/status/lastAppliedRevision", revision);
    LiveObject claim = team.sandbox.object("PersistentVolumeClaim", "data");
    claim.patchStatus("phase: Bound");

    Command rollback = team.admin.weir("rollback", team.id, "--yes");

    assertThat(rollback.exit())
        .as("%s, with %s", rollback, team.app.get().at("/status/conditions"))
        .isEqualTo(1);
    assertThat(rollback.out())
        .containsSubsequence("The prune guard has kept", "weir approve", claim.toString());
    assertThat(claim.text("/metadata/deletionTimestamp")).isEmpty();
    team.admin.weir("approve", team.namespace + "/app", "--yes").ok();
    claim.await("be deleted", state -> state.path("metadata").has("deletionTimestamp"));
  }

  @Test
  void returnsAReleaseToItsLastChart() {
    pushChart("1.0.0");
    LiveObject release =
        team.sandbox.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              interval: 1h
              chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
            """);
    release.awaitReady();
    pushChart("2.0.0");
    release.awaitText("/status/history/0/chartVersion", "2.0.0");
    release.awaitReady();

    assertThat(team.admin.weir("rollback", "hr/web", "-n", team.namespace, "--yes").ok())
        .contains("is rolled back to 1.0.0");
    assertThat(team.value().text("/data/value")).isEqualTo("1.0.0");
  }

  @Test
  void takesItsRequestBackWhenNoWeirAnswersOrItIsInterrupted() {
    team.sandbox
        .kube()
        .apply(
            team.namespace,
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: app, labels: {%s: nobody}}
            spec: {interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(Sandbox.SHARD_LABEL));

    assertThat(team.admin.weir("rollback", team.id, "--timeout=1s").err())
        .contains("no Weir has answered");
    assertThat(team.app.text(REQUEST)).isEmpty();

    try (Daemon command = new Daemon(team.admin.line("rollback", team.id), Map.of())) {
      team.app.await("have the request", state -> state.at(REQUEST).isTextual());
      command.stop();
    }
    assertThat(team.app.text(REQUEST)).isEmpty();

    team.admin.weir("pause", team.id, "--for=1h", "--reason=looking").ok();
    assertThat(team.admin.weir("rollback", team.id).err()).contains("is paused", "weir resume");
    team.app.patch("spec: {suspend: true}");
    assertThat(team.admin.weir("rollback", team.id).err()).contains("is suspended");
  }

  private void pushChart(String version) {
    team.sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: " + version + "}",
            "chart/templates/a.yaml",
            Json.toYaml(Json.yaml(Team.configMap("a", version)))));
  }
}
