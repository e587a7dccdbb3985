package dev.weir.e2e.helmrelease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Uninstalls that were cut short, and owners that are deleted after what they need. */
class UninstallDeadEndTest {
  @AutoClose private final Shop shop = new Shop();
  @AutoClose private final Sandbox elsewhere = new Sandbox();
  private final Sandbox sandbox = shop.sandbox;
  private final String namespace = shop.namespace();

  @Test
  void anothersUninstallThatLeftObjectsIsFollowedByAnUpgradeThatDeletesNothing() {
    LiveObject release = shop.ready("{}");
    String uid = shop.object("ConfigMap", "till").text("/metadata/uid");
    shop.setStoredStatus(1, "uninstalling");

    assertThat(Shop.historyOf(release.reconcile())).containsExactly("2 deployed upgrade");
    assertThat(shop.object("ConfigMap", "till").text("/metadata/uid")).isEqualTo(uid);
  }

  @Test
  void anothersUninstallThatLeftNothingIsFollowedByAnInstall() {
    LiveObject release = shop.ready("{}");
    shop.setStoredStatus(1, "uninstalling");
    shop.object("ConfigMap", "till").delete();

    assertThat(Shop.historyOf(release.reconcile())).containsExactly("2 deployed install");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void whatLiesOutsideADeletedNamespaceGoesEvenIfHelmsStorageWentFirst() {
    String claim =
        "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}"
            .formatted(elsewhere.namespace());
    LiveObject release =
        shop.ready(
            "{install: {disableWait: true}, values: {objects: {a: %s, b: %s, c: %s, d: %s}}}"
                .formatted(
                    clusterRole(),
                    outside("far", ""),
                    outside("kept", "helm.sh/resource-policy: keep"),
                    claim));

    deleteNamespace();
    shop.storage(1).delete();
    release.delete();

    release.awaitGone();
    assertThat(shop.object("ClusterRole", namespace).exists()).isFalse();
    assertThat(elsewhere.object("ConfigMap", "far").exists()).isFalse();
    assertThat(elsewhere.object("ConfigMap", "kept").exists()).isTrue();
    assertThat(
            elsewhere.object("PersistentVolumeClaim", "data").text("/metadata/deletionTimestamp"))
        .isEmpty();
  }

  @Test
  void objectsStayIfSomebodyDeletedHelmsStorageByHand() {
    LiveObject release = shop.ready("{}");
    shop.storage(1).delete();
    release.delete();

    release.awaitGone();
    assertThat(release.awaitEvent("has left Helm's storage").path("message").asText())
        .contains("/till");
    assertThat(shop.colour()).isEqualTo("red");
  }

  @Test
  void hooksThatADeletedNamespaceWouldRefuseAreSkipped() {
    LiveObject release =
        shop.ready(
            "values: {objects: {a: %s, b: %s}}"
                .formatted(clusterRole(), Shop.pod("bye", "helm.sh/hook: pre-delete")));

    deleteNamespace();
    release.delete();

    release.awaitGone();
    assertThat(shop.object("ClusterRole", namespace).exists()).isFalse();
  }

  @Test
  void aWebhookWhoseServiceWentWithTheNamespaceDoesNotStopItsOwnUninstall() {
    String webhook =
        """
        {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %1$s}, webhooks: [{
        name: check.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: check, namespace: %1$s}},
        namespaceSelector: {matchLabels: {checked: %1$s}}, rules: [{apiGroups: [''], apiVersions: [v1], resources: [secrets], operations: [UPDATE]}]}]}
        """
            .formatted(namespace)
            .replace('\n', ' ');
    LiveObject release = shop.ready("values: {objects: {a: %s}}".formatted(webhook));
    shop.object("Namespace", namespace)
        .patch("metadata: {labels: {checked: %s}}".formatted(namespace));
    Wait.until(
        "the webhook to refuse",
        () ->
            sandbox
                    .kubectl("label", "secret", shop.storage(1).name(), "a=b", "--dry-run=server")
                    .exit()
                != 0);

    deleteNamespace();
    release.delete();

    release.awaitGone();
    assertThat(shop.object("ValidatingWebhookConfiguration", namespace).exists()).isFalse();
  }

  @Test
  void aReleaseDoesNotWaitForTheNamespaceThatWaitsForIt() {
    String own =
        "{apiVersion: v1, kind: Namespace, metadata: {name: %s, annotations: {weir.dev/prune-guard: disabled}}}"
            .formatted(namespace);
    LiveObject release = shop.ready("values: {objects: {a: %s}}".formatted(own));

    release.delete();

    release.awaitGone();
    assertThat(shop.object("Namespace", namespace).text("/status/phase")).isEqualTo("Terminating");
  }

  @Test
  void aFailedPreDeleteHookSaysWhatToDoAndAFailedPostDeleteHookHoldsNothing() {
    String hooks = "values: {objects: {a: %s}}";
    LiveObject before =
        shop.release(
            "before", hooks.formatted(Shop.configMap("Bad_Name", "helm.sh/hook: pre-delete")));
    LiveObject after =
        shop.release(
            "after", hooks.formatted(Shop.configMap("Bad_Name", "helm.sh/hook: post-delete")));
    before.awaitReady();
    after.awaitReady();
    before.delete();
    after.delete();

    after.awaitGone();
    after.awaitEvent("is uninstalled, but its post-delete hook");
    assertThat(before.awaitFailure("UninstallFailed"))
        .contains("spec.uninstall.disableHooks", "spec.suspend");
    before.patch("spec: {uninstall: {disableHooks: true}}");
    before.awaitGone();
    assertThat(sandbox.list("ConfigMap")).isEmpty();
  }

  @Test
  void tenantsThatLoseRightsWithTheirNamespaceDeleteOnlyWhatTheyStillMay() {
    sandbox.kubectl("create", "serviceaccount", "tenant").ok();
    String account = "--serviceaccount=" + namespace + ":tenant";
    sandbox
        .kubectl("create", "clusterrolebinding", namespace, "--clusterrole=cluster-admin", account)
        .ok();
    elsewhere
        .kubectl("create", "rolebinding", "tenant", "--clusterrole=cluster-admin", account)
        .ok();
    LiveObject release =
        shop.ready(
            "{serviceAccountName: tenant, values: {objects: {a: %s, b: %s}}}"
                .formatted(clusterRole(), outside("released", "")));
    sandbox.push(
        Map.of(
            "app/a.yaml",
            outside("applied", ""),
            "app/b.yaml",
            clusterRole().replace(namespace, namespace + "-app")));
    LiveObject app =
        sandbox.kustomization(
            "app", "{path: app, serviceAccountName: tenant, targetNamespace: null}");
    app.awaitReady();

    deleteNamespace();
    shop.object("ServiceAccount", "tenant").delete();
    shop.object("ClusterRoleBinding", namespace).delete();
    Wait.until(
        "the rights to be gone",
        () ->
            sandbox
                    .kubectl(
                        "auth",
                        "can-i",
                        "get",
                        "clusterroles",
                        "--as=system:serviceaccount:" + namespace + ":tenant")
                    .exit()
                != 0);
    release.delete();
    app.delete();

    release.awaitGone();
    app.awaitGone();
    assertThat(elsewhere.list("ConfigMap")).isEmpty();
    assertThat(shop.object("ClusterRole", namespace).exists()).isTrue();
    assertThat(shop.object("ClusterRole", namespace + "-app").exists()).isTrue();
    Wait.until(
        "the log to name what is left",
        () -> sandbox.weir().log().contains("to go:\\nClusterRole/" + namespace + "-app"));
  }

  @Test
  void aKustomizationWhoseKubeconfigComesBackDeletesItsObjects() {
    createKubeconfig();
    sandbox.push(Map.of("a.yaml", Shop.configMap("a", "")));
    LiveObject app = sandbox.kustomization("app", "kubeConfig: {secretRef: {name: remote}}");
    app.awaitReady();

    shop.object("Secret", "remote").delete();
    app.delete();
    assertThat(app.awaitFailure("PruneFailed")).contains("for spec.kubeConfig not found");
    createKubeconfig();

    app.awaitGone();
    assertThat(shop.object("ConfigMap", "a").exists()).isFalse();
  }

  @Test
  void aReleaseThatGoesWithItsNamespaceWaitsForAWebhookThatCanComeBack() {
    LiveObject release = shop.ready("values: {objects: {a: %s}}".formatted(clusterRole()));
    LiveObject webhook = refuseClusterRoleDeletes(elsewhere.namespace());

    deleteNamespace();
    release.delete();
    assertThat(release.awaitFailure("UninstallFailed")).contains("This is tried again");
    webhook.delete();

    release.awaitGone();
    assertThat(shop.object("ClusterRole", namespace).exists()).isFalse();
  }

  @Test
  void aWebhookThatWentWithTheNamespaceHoldsAReleaseOnlyForAWhile() {
    LiveObject release = shop.ready("values: {objects: {a: %s}}".formatted(clusterRole()));
    LiveObject webhook = refuseClusterRoleDeletes(namespace);

    deleteNamespace();
    release.delete();
    assertThat(release.awaitFailure("PruneFailed")).contains("If that lasts");

    release.awaitGone();
    assertThat(shop.object("ClusterRole", namespace).exists()).isTrue();
    webhook.delete();
  }

  @Test
  void aReleaseThatCameWithoutAnInventoryGetsOneToDeleteBy() {
    LiveObject release = shop.ready("values: {objects: {a: %s}}".formatted(clusterRole()));
    release.patchStatus("inventory: null");
    release.reconcile();

    deleteNamespace();
    shop.storage(1).delete();
    release.delete();

    release.awaitGone();
    assertThat(shop.object("ClusterRole", namespace).exists()).isFalse();
  }

  @Test
  void aKustomizationWhoseKubeconfigStaysAwayLeavesItsObjects() {
    createKubeconfig();
    sandbox.push(Map.of("a.yaml", Shop.configMap("a", "")));
    LiveObject app = sandbox.kustomization("app", "kubeConfig: {secretRef: {name: remote}}");
    app.awaitReady();

    shop.object("Secret", "remote").delete();
    app.delete();

    app.awaitGone();
    assertThat(app.awaitEvent("so these stay").path("message").asText())
        .contains("ConfigMap/" + namespace + "/a");
    assertThat(shop.object("ConfigMap", "a").exists()).isTrue();
  }

  /** With a webhook that is no part of the release, and whose Service does not exist. */
  private LiveObject refuseClusterRoleDeletes(String serviceNamespace) {
    LiveObject webhook =
        sandbox.apply(
            """
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %1$s}, webhooks: [{
            name: check.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: check, namespace: %2$s}},
            objectSelector: {matchLabels: {helm.toolkit.fluxcd.io/namespace: %1$s}},
            rules: [{apiGroups: ['*'], apiVersions: [v1], resources: [clusterroles], operations: [DELETE]}]}]}
            """
                .formatted(namespace, serviceNamespace));
    Wait.until(
        "the webhook to refuse",
        () -> sandbox.kubectl("delete", "clusterrole", namespace, "--dry-run=server").exit() != 0);
    return webhook;
  }

  private void createKubeconfig() {
    String kubeconfig = sandbox.kubectl("config", "view", "--flatten").ok();
    sandbox
        .kubectl("create", "secret", "generic", "remote", "--from-literal=value=" + kubeconfig)
        .ok();
  }

  /** This cluster has no namespace controller, so each test plays that part. */
  private void deleteNamespace() {
    shop.object("Namespace", namespace).delete();
  }

  private String clusterRole() {
    return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}}"
        .formatted(namespace);
  }

  private String outside(String name, String annotations) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: %s, annotations: {%s}}}"
        .formatted(name, elsewhere.namespace(), annotations);
  }
}
