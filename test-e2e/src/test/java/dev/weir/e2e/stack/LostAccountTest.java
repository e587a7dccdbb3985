package dev.weir.e2e.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LostAccountTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final Platform platform = new Platform(sandbox);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInstanceWaitsForRightsUntilItsAccountIsGoneOrItRetainsItsChildren(boolean retains) {
    String namespace = sandbox.namespace();
    platform.push(
        Platform.lab("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}", ""));
    sandbox.kubectl("create", "serviceaccount", "stack").ok();
    sandbox
        .kubectl(
            "create",
            "clusterrolebinding",
            namespace,
            "--clusterrole=cluster-admin",
            "--serviceaccount=" + namespace + ":stack")
        .ok();
    platform.stack("lab", "serviceAccountName: stack").awaitReady();
    LiveObject instance = platform.instance("a", "");
    instance.awaitReady();
    LiveObject child = sandbox.object("ConfigMap", "a-settings");
    assertThat(child.get().at("/metadata/ownerReferences")).hasSize(1);

    sandbox.object("ClusterRoleBinding", namespace).delete();
    Wait.until(
        "the rights to be gone",
        () ->
            sandbox
                    .kubectl(
                        "auth",
                        "can-i",
                        "get",
                        "configmaps",
                        "--as=system:serviceaccount:" + namespace + ":stack")
                    .exit()
                != 0);
    instance.delete();
    assertThat(instance.awaitFailure("PruneFailed")).contains("forbidden", "reclaimPolicy");

    if (retains) {
      instance.patch("spec: {stack: {reclaimPolicy: Retain}}");
    } else {
      sandbox.object("ServiceAccount", "stack").delete();
      instance.requestReconcile();
    }
    instance.awaitGone();
    instance.awaitEvent("These objects are not deleted");
    assertThat(child.get().at("/metadata/ownerReferences"))
        .as("or the garbage collector takes it")
        .isEmpty();
  }
}
