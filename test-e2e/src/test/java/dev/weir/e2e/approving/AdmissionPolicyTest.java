package dev.weir.e2e.approving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the API server makes of an Approval. */
class AdmissionPolicyTest {
  private static final String FROM_GIT = "a commit cannot approve itself";

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final String account = "system:serviceaccount:" + sandbox.namespace() + ":tenant";
  private final String approvals = sandbox.kube().path("Approval", sandbox.namespace());

  @BeforeEach
  void awaitThePolicy() {
    sandbox.kube().awaitApprovalsChecked();
  }

  @Test
  void admitsOnlyTheCallersOwnNameAndNoLaterChangeOfIt() {
    HttpResponse<String> forged = create("?fieldManager=weir", approval("alice", ""));
    assertThat(forged.statusCode()).isEqualTo(403);
    assertThat(forged.body()).contains("spec.approver must be");

    assertThat(create("", approval("admin", "")).statusCode()).isEqualTo(201);
    assertThat(
            sandbox
                .kubectl(
                    "patch", "approval/a", "--type=merge", "-p={\"spec\":{\"approver\":\"alice\"}}")
                .err())
        .contains("cannot be changed");
    sandbox.kubectl("label", "approval/a", "seen=true").ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"kustomize-controller", "helm-controller", "stack-controller", "flux-operator"})
  void refusesAnApplierHoweverItWrites(String manager) throws IOException {
    String named = "?fieldManager=" + manager;
    String body = approval("admin", "");

    assertThat(create(named, body).body()).contains(FROM_GIT);
    assertThat(create(named, approval("admin", ", managedFields: [{}]")).body()).contains(FROM_GIT);
    assertThat(apply(named, body).body()).contains(FROM_GIT);
    Map<String, String> headers =
        Map.of("Content-Type", "application/json", "User-Agent", manager + "/v1");
    try (var answer =
        sandbox
            .kube()
            .forward("POST", approvals, headers, body.getBytes(StandardCharsets.UTF_8))
            .body()) {
      assertThat(answer).asString(StandardCharsets.UTF_8).contains(FROM_GIT);
    }

    assertThat(create("", body).statusCode()).isEqualTo(201);
    assertThat(apply(named, body).body()).contains(FROM_GIT);
  }

  @Test
  void refusesOneInGitThatNamesTheTenantsOwnAccount() {
    makeTenantAnAdministrator();
    sandbox.push(Map.of("app/a.yaml", approval(account, "")));

    LiveObject app = sandbox.kustomization("app", "{path: ./app, serviceAccountName: tenant}");

    assertThat(app.awaitFailure("ReconciliationFailed")).contains(FROM_GIT);
    assertThat(sandbox.list("Approval")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"true, ''", "false, ''", "true, pre-install", "false, pre-install"})
  void refusesOneInAChartOrItsHooks(boolean serverSide, String hook) {
    makeTenantAnAdministrator();
    String metadata = hook.isEmpty() ? "" : ", annotations: {helm.sh/hook: " + hook + "}";
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: app, version: 1.0.0}",
            "chart/templates/a.yaml",
            Json.toYaml(Json.parse(approval(account, metadata)))));

    LiveObject release =
        sandbox.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: app}
            spec:
              interval: 1h
              serviceAccountName: tenant
              install: {serverSideApply: %s}
              chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
            """
                .formatted(serverSide));

    assertThat(release.awaitFailure("InstallFailed")).contains(FROM_GIT);
    assertThat(sandbox.list("Approval")).isEmpty();
  }

  private void makeTenantAnAdministrator() {
    sandbox.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{kind: ServiceAccount, name: tenant}]
        """);
  }

  private HttpResponse<String> create(String query, String body) {
    return sandbox.kube().send("POST", approvals + query, "application/json", body);
  }

  private HttpResponse<String> apply(String query, String body) {
    return sandbox
        .kube()
        .send("PATCH", approvals + "/a" + query, "application/apply-patch+yaml", body);
  }

  private static String approval(String approver, String moreMetadata) {
    return Json.yaml(
            """
            apiVersion: weir.dev/v1alpha1
            kind: Approval
            metadata: {name: a%s}
            spec:
              approver: "%s"
              token: abc
              owner: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, name: app}
            """
                .formatted(moreMetadata, approver))
        .toString();
  }
}
