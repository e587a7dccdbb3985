package dev.weir.e2e.kustomization;

import static dev.weir.e2e.kustomization.Apps.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Whose rights a cause is looked up with, and what it may quote. Real pods are in InstallTest. */
class CausesTest {
  private static final String STALLED =
      """
      observedGeneration: 1
      conditions:
        - {type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: 'ReplicaSet "web-abc" has timed out progressing.'}
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void looksAsTheServiceAccountAndSaysWhichRightThatLacks() {
    sandbox.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}");
    allow("deployments");
    sandbox.push(Map.of("web.yaml", deployment("web", "")));
    LiveObject app = sandbox.kustomization("app", "{wait: true, serviceAccountName: tenant}");
    sandbox
        .apply(
            """
            apiVersion: v1
            kind: Pod
            metadata:
              name: web-abc-1
              labels: {app: web, pod-template-hash: abc}
              ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, uid: abc}]
            spec: {nodeName: node, containers: [{name: main, image: web}]}
            """)
        .patchStatus(
            "containerStatuses: [{name: main, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]");
    // Somebody else's pods with the same labels fill the first page of the list.
    IntStream.range(0, 100)
        .parallel()
        .forEach(i ->
            sandbox.apply(
                "{apiVersion: v1, kind: Pod, metadata: {name: other-%d, labels: {app: web, pod-template-hash: abc}}, spec: {containers: [{name: c, image: c}]}}"
                    .formatted(i)));
    stall("");
    String blind = app.awaitFailure("HealthCheckFailed");
    assertThat(blind)
        .endsWith("(progress deadline exceeded; to see why, let the service account list pods)]");
    assertThat(sandbox.requests())
        .filteredOn(request -> request.resource().matches("pods|replicasets"))
        .isNotEmpty()
        .extracting(ApiRequest::impersonated)
        .allMatch(user -> user.endsWith(":tenant"));

    allow("deployments, pods");

    app.awaitEvent("/web: container main is in CrashLoopBackOff with exit code 137 (OOMKilled); ");
    assertThat(app.awaitFailure("HealthCheckFailed"))
        .as("a retry tells the time of the first failure")
        .startsWith(blind.substring(0, blind.indexOf(':')));
  }

  @Test
  void doesNotQuoteTheRefusalOfAPodThatASecretWentInto() {
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: vars}, stringData: {pin: swordfish}}");
    sandbox.push(
        Map.of(
            "web.yaml",
            deployment("web", "").replace("name: main,", "name: main, args: ['${pin}'],")));
    LiveObject app =
        sandbox.kustomization(
            "app", "{wait: true, postBuild: {substituteFrom: [{kind: Secret, name: vars}]}}");

    stall(
        "  - {type: ReplicaFailure, status: 'True', reason: FailedCreate, message: 'admission webhook \"a.b\" denied the request: SWORDFISH'}");

    assertThat(app.awaitFailure("HealthCheckFailed"))
        .contains("a pod cannot be created: admission webhook \"a.b\" denied the request")
        .doesNotContainIgnoringCase("swordfish");
  }

  private void stall(String furtherCondition) {
    LiveObject web = sandbox.object("Deployment", "web");
    web.awaitExists();
    web.patchStatus(STALLED + furtherCondition);
  }

  private void allow(String resources) {
    sandbox.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: tenant}
        rules: [{apiGroups: ["", apps], resources: [%s], verbs: ["*"]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: ServiceAccount, name: tenant}]
        """
            .formatted(resources));
  }
}
