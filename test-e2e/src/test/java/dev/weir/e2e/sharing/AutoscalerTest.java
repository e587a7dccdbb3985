package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AutoscalerTest {
  private static final String SCALER =
      """
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: scaler}
      spec: {minReplicas: 5, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject web = sandbox.object("Deployment", "web");

  @ParameterizedTest
  @CsvSource({
    "KUSTOMIZATION, true",
    "KUSTOMIZATION, false",
    "RELEASE, true",
    "RELEASE, false",
    "CLIENT_SIDE_RELEASE, true"
  })
  void theCountIsLeftToTheAutoscalerWithOneWarning(App.Kind kind, boolean isInGit) {
    String scaler = isInGit ? SCALER : "";
    if (!isInGit) {
      sandbox.apply(SCALER);
    }
    App app = App.deployed(sandbox, kind, deployment("web", "replicas: 2"), scaler);

    for (int count : List.of(5, 2, 7)) {
      scaleTo(count);
      app.owner().reconcile();
    }
    app.deploy(deployment("web", "replicas: 3").replace("web:1", "web:2"), scaler);

    assertThat(web.text("/spec/replicas")).isEqualTo("7");
    assertThat(web.text("/spec/template/spec/containers/0/image")).endsWith(":2");
    assertThat(
            app.owner().awaitEvent("is scaled by a HorizontalPodAutoscaler").path("type").asText())
        .isEqualTo("Warning");
    assertThat(app.countEvents("ReplicasAutoscaled")).isOne();
    assertThat(app.countEvents("DriftCorrected")).isZero();
  }

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void theCountIsHandedToAnAutoscalerAndBack(App.Kind kind) {
    App app = App.deployed(sandbox, kind, deployment("web", "replicas: 6"));

    app.deploy(deployment("web", ""), SCALER);
    app.owner().reconcile();
    app.deploy(deployment("web", ""), SCALER, Apps.configMap("a", "1"));
    assertThat(web.text("/metadata/generation")).isEqualTo("1");

    scaleTo(8);
    app.deploy(deployment("web", "").replace("web:1", "web:2"), SCALER);
    app.deploy(deployment("web", "replicas: null"), SCALER);
    assertThat(web.text("/spec/replicas")).isEqualTo("8");
    assertThat(app.countEvents("ReplicasAutoscaled")).isZero();

    app.deploy(deployment("web", "replicas: 2"));
    assertThat(web.text("/spec/replicas")).isEqualTo("2");
  }

  @Test
  void theCountIsKeptForAnAutoscalerThatAnotherOwnerAppliesFromTheSameCommit() {
    sandbox.push(Map.of("web/web.yaml", deployment("web", "replicas: 6"), "scalers/none.yaml", ""));
    LiveObject app = sandbox.kustomization("web", "path: web");
    app.awaitReady();
    sandbox.kustomization("scalers", "path: scalers").awaitReady();

    Apps.awaitApplied(
        app,
        sandbox.push(Map.of("web/web.yaml", deployment("web", ""), "scalers/web.yaml", SCALER)));

    assertThat(web.text("/spec/replicas")).isEqualTo("6");
  }

  @Test
  void adoptingWhatKubectlAppliedKeepsItsCount() {
    sandbox
        .kubectl(
            "apply",
            "-f",
            Host.write(Host.folder("web").resolve("web.yaml"), deployment("web", "replicas: 6"))
                .toString())
        .ok();
    sandbox.apply(SCALER);

    App.deployed(sandbox, App.Kind.KUSTOMIZATION, deployment("web", ""));

    assertThat(web.text("/spec/replicas")).isEqualTo("6");
  }

  @Test
  void withoutAnAutoscalerTheManifestDecides() {
    sandbox.apply(SCALER.replace("name: web", "name: other"));
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, deployment("web", "replicas: 6"));

    sandbox.kubectl("scale", "deployment/web", "--replicas=9").ok();
    web.awaitText("/spec/replicas", "6");
    app.owner().awaitEvent("kubectl changed spec.replicas");

    app.deploy(deployment("web", ""));
    assertThat(web.text("/spec/replicas")).isEqualTo("1");
  }

  @Test
  void aCountOfZeroIsAppliedAndSoIsTheOneAfterIt() {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, deployment("web", "replicas: 2"), SCALER);
    scaleTo(5);

    app.deploy(deployment("web", "replicas: 0"), SCALER);
    assertThat(web.text("/spec/replicas")).isEqualTo("0");

    app.deploy(deployment("web", "replicas: 2"), SCALER);
    assertThat(web.text("/spec/replicas")).isEqualTo("2");
  }

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void revertingACountOfZeroTurnsTheAutoscalerOnAgain(App.Kind kind) {
    App app = App.deployed(sandbox, kind, deployment("web", "replicas: 0"), SCALER);

    app.deploy(deployment("web", ""), SCALER);

    assertThat(web.text("/spec/replicas")).isEqualTo("1");
  }

  @Test
  void theCountIsKeptWhileItsAutoscalerMovesToAnotherOwner() {
    sandbox.push(Map.of("web/web.yaml", deployment("web", "replicas: 6"), "scalers/none.yaml", ""));
    LiveObject app = sandbox.kustomization("web", "path: web");
    sandbox.kustomization("scalers", "path: scalers").awaitReady();
    app.awaitReady();
    Apps.awaitApplied(
        app,
        sandbox.push(Map.of("web/web.yaml", deployment("web", ""), "web/scaler.yaml", SCALER)));

    Apps.awaitApplied(
        app,
        sandbox.push(
            Map.of(
                "web/web.yaml",
                deployment("web", "").replace("web:1", "web:2"),
                "scalers/scaler.yaml",
                SCALER),
            "web/scaler.yaml"));

    assertThat(web.text("/spec/replicas")).isEqualTo("6");
  }

  /** As the controller of HorizontalPodAutoscalers does. */
  private void scaleTo(int count) {
    sandbox
        .kube()
        .call(
            "PATCH",
            web.path() + "/scale?fieldManager=kube-controller-manager",
            "{\"spec\":{\"replicas\":%d}}".formatted(count));
  }
}
