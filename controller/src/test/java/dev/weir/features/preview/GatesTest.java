package dev.weir.features.preview;

import static dev.weir.features.preview.Repo.configMap;
import static dev.weir.features.preview.Repo.kustomization;
import static dev.weir.features.preview.Repo.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a preview says of DeployPolicies. */
class GatesTest {
  @TempDir Path folder;
  private Repo repo;

  @BeforeEach
  void create() {
    repo = Repo.in(folder);
    repo.write(
            "cluster/all.yaml",
            kustomization("staging", ""),
            kustomization("prod", ""),
            kustomization("idle", ""))
        .write("idle/a.yaml", configMap("idle", ""));
    writeApps(1);
  }

  private void writeApps(int version) {
    repo.write("staging/a.yaml", configMap("staging", "v: '" + version + "'"))
        .write("prod/a.yaml", configMap("prod", "v: '" + version + "'"));
  }

  private static String policy(String namespace, String spec) {
    return """
    apiVersion: weir.dev/v1alpha1
    kind: DeployPolicy
    metadata: {name: rules, namespace: %s}
    spec:
    """
            .formatted(namespace)
        + spec.indent(2);
  }

  @Test
  void listsTheGatesOfTheOwnersThatChange() {
    String spec =
        """
        owners: [{kind: Kustomization}]
        after: [{name: staging, soak: 30m}]
        onFailure: Rollback
        windows: [{type: Deny, from: 2027-12-20, until: 2027-12-31, reason: "`x` <b>\\e[0m"}]
        """;
    repo.write("cluster/policy.yaml", policy("ops", spec)).commit();
    writeApps(2);

    assertThat(repo.diff().out())
        .contains(
            """
            Gates:
              Kustomization/ops/staging, Kustomization/ops/prod: windows, Deny: `x` <b>\\u001b[0m (2027-12-20 to 2027-12-31, UTC) (DeployPolicy ops/rules)
              Kustomization/ops/staging, Kustomization/ops/prod: rollback on failure (DeployPolicy ops/rules)
              Kustomization/ops/prod: promotion after Kustomization/ops/staging, with a soak of 30m (DeployPolicy ops/rules)
            """);
    assertThat(repo.diff("-o", "markdown").out())
        .contains("**Gates**")
        .doesNotContain("<b>", "`x`");
    assertThat(repo.diff("-o", "json").out())
        .containsIgnoringWhitespaces(
            """
            {"owner": "Kustomization/ops/prod", "policy": "ops/rules", "gate": "rollback", "detail": "", "standing": "kept"}
            """);
  }

  @Test
  void aGateThatTheSameChangeRemovesOrAddsIsListedAsSuch() {
    repo.write("cluster/policy.yaml", policy("ops", "{owners: [{name: prod}], approval: true}"))
        .commit();
    repo.write("cluster/policy.yaml", policy("ops", "{owners: [{name: staging}], approval: true}"));
    writeApps(2);

    assertThat(repo.diff().out())
        .contains(
            "Kustomization/ops/prod: approval (DeployPolicy ops/rules; ends with this change)",
            "Kustomization/ops/staging: approval (DeployPolicy ops/rules; new with this change)");
  }

  @Test
  void aPolicyThatCannotBeReadIsAFaultWithItsLine() {
    repo.commit();
    String spec =
        """
        owners: [{name: prod}]
        windows:
          - type: Allow
            duration: 8h
            schedule: 0 25 * * *
        """;
    repo.write("cluster/policy.yaml", policy("ops", spec));
    writeApps(2);

    Programs.Result result = repo.diff();

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err())
        .contains(
            "cluster/policy.yaml:9: DeployPolicy/ops/rules: spec.windows[0].schedule cannot be read",
            "\"0 25 * * *\" is not a cron expression");
    assertThat(result.out())
        .contains("Kustomization/ops/prod: held while the policy cannot be read");
  }

  @Test
  void warnsOfAPolicyThatMissesItsOwnerByASlip() {
    repo.commit();

    repo.write("cluster/policy.yaml", policy("ops", "{owners: [{name: prdo}], approval: true}"));
    assertThat(repo.diff().err()).contains("has the name \"prdo\" (did you mean \"prod\"?)");
    repo.write(
        "cluster/policy.yaml", policy("ops", "{owners: [{kind: HelmRelase}], approval: true}"));
    assertThat(repo.diff().err()).contains("did you mean \"HelmRelease\"");
    repo.write(
        "cluster/policy.yaml",
        policy(
            "ops",
            "{owners: [{name: prod}, {name: prod2}, {kind: WebApp, name: a}], approval: true}"));
    assertThat(repo.diff().err()).doesNotContain("selects nothing");
  }

  @Test
  void onlyAPolicyInWeirsNamespaceReachesOthers() {
    String weir =
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: weir, namespace: %s}
        spec:
          selector: {matchLabels: {app.kubernetes.io/name: weir}}
          template:
            metadata: {labels: {app.kubernetes.io/name: weir}}
            spec: {containers: [{name: manager, image: weir}]}
        """;
    repo.write(
            "cluster/policy.yaml", policy("gitops", "{owners: [{namespace: ops}], approval: true}"))
        .commit();
    writeApps(2);
    assertThat(repo.diff().err()).contains("warning: ", "works only if Weir runs in the policy's");

    repo.write("cluster/weir.yaml", weir.formatted("gitops"));
    assertThat(repo.diff().out()).contains("Kustomization/ops/prod: approval");

    repo.write("cluster/weir.yaml", weir.formatted("elsewhere"));
    Programs.Result result = repo.diff();
    assertThat(result.err()).contains("a policy in gitops cannot select owners in \"ops\"");
    assertThat(result.out()).doesNotContain("Gates:");
  }

  @Test
  void quotesNothingThatCameFromASecret() {
    repo.write(
            "cluster/rules.yaml",
            kustomization("rules", "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"),
            object("Secret", "vars", "stringData: {ZONE: hunter2hunter2}"))
        .write(
            "rules/policy.yaml",
            policy(
                "ops",
                "{owners: [{name: prod}], windows: [{type: Allow, schedule: '0 9 * * *', duration: 1h, timeZone: '${ZONE}'}]}"))
        .commit();
    writeApps(2);

    Programs.Result result = repo.diff();

    assertThat(result.out() + result.err())
        .contains("timeZone cannot be read", "held while the policy cannot be read")
        .doesNotContain("hunter2");
  }
}
