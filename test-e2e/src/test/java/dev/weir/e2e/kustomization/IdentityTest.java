package dev.weir.e2e.kustomization;

import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static dev.weir.e2e.kustomization.Apps.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class IdentityTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void actsOnlyWithTheRightsOfItsServiceAccount() {
    grant("configmaps");
    sandbox.push(Map.of("a.yaml", configMap("a", "1")));
    LiveObject app = sandbox.kustomization("app", "serviceAccountName: tenant");
    app.awaitReady();
    sandbox.object("ConfigMap", "a").delete();
    sandbox.object("ConfigMap", "a").awaitExists();

    sandbox.push(Map.of("web.yaml", deployment("web", "")));

    assertThat(app.awaitFailure("ReconciliationFailed"))
        .contains("(Forbidden)", "system:serviceaccount:" + sandbox.namespace() + ":tenant");
    assertThat(sandbox.object("Deployment", "web").exists()).isFalse();
  }

  @Test
  void leavesItsObjectsWhenDeletedAfterItsServiceAccount() {
    grant("configmaps");
    sandbox.push(Map.of("a.yaml", configMap("a", "1")));
    LiveObject app = sandbox.kustomization("app", "serviceAccountName: tenant");
    app.awaitReady();

    sandbox.object("ServiceAccount", "tenant").delete();
    app.delete();

    app.awaitGone();
    assertThat(app.awaitEvent("unable to prune objects").path("reason").asText())
        .isEqualTo("ReconciliationSucceeded");
    assertThat(sandbox.object("ConfigMap", "a").exists()).isTrue();
  }

  @Test
  void withAKubeconfigThatMayNotWatchHealsAtTheInterval() {
    grant("configmaps");
    sandbox
        .object("Role", "tenant")
        .patch(
            "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get, create, patch, delete]}]");
    String token = sandbox.kubectl("create", "token", "tenant").ok().strip();
    storeKubeconfig(kubeconfig("token: " + token));
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));
    LiveObject app =
        sandbox.kustomization("app", "{interval: 500ms, kubeConfig: {secretRef: {name: remote}}}");
    app.awaitReady();

    sandbox.object("ConfigMap", "a").patch("data: {key: edited}");

    sandbox.object("ConfigMap", "a").awaitText("/data/key", "git");
    assertThat(sandbox.requests())
        .as("requests as Weir itself")
        .noneMatch(request -> request.uri().contains("/configmaps/a"));
    app.delete();
    sandbox.object("ConfigMap", "a").awaitGone();
  }

  @Test
  void reachesAClusterWithAServiceAccountTokenFromAConfigMap() {
    grant("configmaps");
    String issuer =
        sandbox.kube().call("GET", "/.well-known/openid-configuration", "").path("issuer").asText();
    ObjectNode config =
        Json.documents("{apiVersion: v1, kind: ConfigMap, metadata: {name: remote}}").getFirst();
    config
        .putObject("data")
        .put("provider", "generic")
        .put("address", sandbox.plane().url())
        .put("serviceAccountName", "tenant")
        .put("audiences", issuer)
        .put("ca.crt", new String(Base64.getDecoder().decode(authority()), UTF_8));
    sandbox.apply(config);
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));

    sandbox.kustomization("app", "kubeConfig: {configMapRef: {name: remote}}").awaitReady();

    assertThat(sandbox.object("ConfigMap", "a").text("/data/key")).isEqualTo("git");
  }

  @Test
  void refusesAKubeconfigThatRunsAProgramOrNamesAFile() {
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));
    storeKubeconfig(kubeconfig("exec: {command: 'true'}"));
    LiveObject app = sandbox.kustomization("app", "kubeConfig: {secretRef: {name: remote}}");
    assertThat(app.awaitFailure("ReconciliationFailed")).contains("\"exec\" is not allowed");

    storeKubeconfig(kubeconfig("tokenFile: token.txt"));

    assertThat(message(app.reconcile(), "Ready")).contains("\"tokenFile\" is not allowed");
  }

  @Test
  void underLockdownATenantGetsNoOtherNamespacesSourceAndNoDefaultRights() {
    sandbox.startOwnWeir("--no-cross-namespace-refs", "--default-service-account=nobody");
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));

    LiveObject across =
        sandbox.kustomization(
            "across", "sourceRef: {kind: GitRepository, name: repo, namespace: other}");
    LiveObject unnamed = sandbox.kustomization("unnamed", "");

    assertThat(message(across.awaitCondition("Stalled", "True"), "Stalled"))
        .isEqualTo(
            "can't access 'GitRepository/other/repo', cross-namespace references have been blocked");
    assertThat(unnamed.awaitFailure("ReconciliationFailed")).contains(":nobody");
  }

  @Test
  void aTenantCannotKeepAnObjectAliveByListingIt() {
    String tenantSpace = sandbox.namespace() + "-tenant";
    sandbox.kube().createNamespace(tenantSpace);
    sandbox.push(
        Map.of(
            "admin/keep.yaml",
            configMap("keep", "1"),
            "admin/grant.yaml",
            configMap("grant", "1"),
            "tenant/grant.yaml",
            configMap("grant", "1")));
    LiveObject admin = sandbox.kustomization("admin", "path: admin");
    admin.awaitReady();
    sandbox
        .apply(
            """
            apiVersion: kustomize.toolkit.fluxcd.io/v1
            kind: Kustomization
            metadata: {name: tenant, namespace: %2$s}
            spec:
              {interval: 1h, prune: true, path: tenant, serviceAccountName: tenant, targetNamespace: %1$s,
               sourceRef: {kind: GitRepository, name: repo, namespace: %1$s}}
            """
                .formatted(sandbox.namespace(), tenantSpace))
        .awaitFailure("ReconciliationFailed");

    awaitApplied(admin, sandbox.push(Map.of(), "admin/grant.yaml"));

    assertThat(sandbox.object("ConfigMap", "grant").exists()).isFalse();
  }

  private void grant(String resource) {
    sandbox.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: tenant}
        rules: [{apiGroups: [""], resources: [%s], verbs: ["*"]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: ServiceAccount, name: tenant}]
        """
            .formatted(resource));
  }

  private String authority() {
    return sandbox
        .kubectl(
            "config",
            "view",
            "--flatten",
            "-o=jsonpath={.clusters[0].cluster.certificate-authority-data}")
        .ok();
  }

  private String kubeconfig(String user) {
    return """
    current-context: remote
    contexts: [{name: remote, context: {cluster: remote, user: remote}}]
    clusters: [{name: remote, cluster: {server: "%s", certificate-authority-data: %s}}]
    users: [{name: remote, user: {%s}}]
    """
        .formatted(sandbox.plane().url(), authority(), user);
  }

  private void storeKubeconfig(String kubeconfig) {
    ObjectNode secret =
        Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: remote}}").getFirst();
    secret.putObject("stringData").put("value", kubeconfig);
    sandbox.apply(secret);
  }
}
