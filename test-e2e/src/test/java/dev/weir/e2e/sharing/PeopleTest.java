package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.OWNER_LABEL;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What people do with kubectl to the objects that Weir applies. */
class PeopleTest {
  private static final String RESTARTED_AT =
      "/spec/template/metadata/annotations/kubectl.kubernetes.io~1restartedAt";

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject web = sandbox.object("Deployment", "web");
  private final LiveObject map = sandbox.object("ConfigMap", "a");

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void aRestartIsNeverUndone(App.Kind kind) {
    App app = App.deployed(sandbox, kind, deployment("web", ""));

    sandbox.kubectl("rollout", "restart", "deployment/web").ok();
    String time = web.text(RESTARTED_AT);
    app.owner().reconcile();

    assertThat(time).isNotEmpty();
    assertThat(web.text("/metadata/generation")).isEqualTo("2");
    app.deploy(deployment("web", "").replace("web:1", "web:2"));
    assertThat(web.text(RESTARTED_AT)).isEqualTo(time);
    assertThat(app.countEvents("DriftCorrected")).isZero();
  }

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void ofARestartInGitAndOneByHandTheLaterCounts(App.Kind kind) {
    String manifest =
        deployment("web", "")
            .replace(
                "metadata: {labels:",
                "metadata: {annotations: {kubectl.kubernetes.io/restartedAt: '%s'}, labels:");
    App app = App.deployed(sandbox, kind, manifest.formatted("2020-01-01T00:00:00Z"));

    sandbox.kubectl("rollout", "restart", "deployment/web").ok();
    app.owner().reconcile();
    assertThat(web.text("/metadata/generation")).isEqualTo("2");

    app.deploy(manifest.formatted("2999-01-01T00:00:00Z"));
    assertThat(web.text(RESTARTED_AT)).startsWith("2999");
  }

  @Test
  void whatKubectlAddedOutlastsTheHealingOfWhatItChanged() {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "git"));

    map.patchAs("some-operator", "data: {theirs: x}");
    map.patchAs("kubectl-edit", "data: {key: edited, stray: x}");

    assertThat(map.awaitText("/data/key", "git").path("data").has("stray")).isTrue();
    app.owner().reconcile();
    assertThat(map.get().path("data")).isEqualTo(Json.yaml("{key: git, theirs: x}"));
  }

  @Test
  void whatKubectlAddedGoesAtTheIntervalButForControls() {
    App app = new App(sandbox, App.Kind.KUSTOMIZATION, "2s", false);
    app.deploy(configMap("a", "git"));

    sandbox
        .kubectl(
            "annotate",
            "configmap/a",
            "stray=x",
            "helm.sh/resource-policy=keep",
            "reconcile.fluxcd.io/watch=Enabled")
        .ok();

    app.owner().awaitEvent("kubectl-annotate added metadata.annotations.stray;");
    assertThat(map.get().at("/metadata/annotations"))
        .isEqualTo(
            Json.yaml("{helm.sh/resource-policy: keep, reconcile.fluxcd.io/watch: Enabled}"));
  }

  @Test
  void aDriftEventNamesWhoChangedWhichFieldAndNoOneElse() {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, deployment("web", "replicas: 1"));
    app.owner().patch("metadata: {annotations: {weir.dev/drift: interval}}");
    app.owner().reconcile();

    sandbox.kubectl("set", "image", "deployment/web", "main=other:2").ok();
    web.patchAs("alice", "spec: {replicas: 3}");
    web.patchAs("reactor", "metadata: {annotations: {deployment.kubernetes.io/revision: '2'}}");
    Apps.rollOut(web);
    app.owner().reconcile();

    assertThat(app.owner().awaitEvent("drifted").path("message").asText())
        .endsWith(
            "drifted: alice changed spec.replicas; kubectl-set changed spec.template.spec.containers[0].image; it has been restored");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "label configmap/a --overwrite kustomize.toolkit.fluxcd.io/name=other",
        "label configmap/a kustomize.toolkit.fluxcd.io/name-"
      })
  void aRelabelledObjectIsNeitherTakenBackAtOnceNorDeleted(String command) {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"), configMap("b", "1"));

    sandbox.kubectl(command.split(" ")).ok();
    app.awaitMessage("Overridden", "until the next interval");
    app.owner().delete();
    app.owner().awaitGone();

    assertThat(sandbox.object("ConfigMap", "b").exists()).isFalse();
    assertThat(map.text(OWNER_LABEL)).isNotEqualTo("app");
  }

  @Test
  void anObjectWithoutItsOwnerLabelsIsHealedButNotTakenBack() {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "git"), configMap("b", "1"));

    map.patch("{metadata: {labels: null}, data: {key: edited}}");
    map.awaitText("/data/key", "git");
    map.patch("data: {key: again}");
    map.awaitText("/data/key", "git");
    app.deploy(configMap("b", "1"));

    assertThat(map.text(OWNER_LABEL)).isEmpty();
  }

  @Test
  void anEditOfAListItemsKeyIsHealed() {
    App app =
        App.deployed(
            sandbox,
            App.Kind.KUSTOMIZATION,
            "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}");
    LiveObject service = sandbox.object("Service", "web");

    service.patchAs("kubectl-edit", "spec: {ports: [{name: http, port: 81}]}");

    assertThat(service.awaitText("/spec/ports/0/port", "80").at("/spec/ports")).hasSize(1);
    app.owner().awaitEvent("kubectl-edit changed spec.ports");
  }

  @Test
  void aRelabelledObjectThatNoOtherOwnerWantsReturnsAtTheInterval() {
    App app = new App(sandbox, App.Kind.KUSTOMIZATION, "2s", false);
    app.deploy(configMap("a", "1"));

    map.patch("metadata: {labels: {kustomize.toolkit.fluxcd.io/name: other}}");

    map.awaitText(OWNER_LABEL, "app");
    app.awaitNo("Overridden");
  }

  @Test
  void anObjectThatWasMarkedForAHelmReleaseByHandIsNotPruned() {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"), configMap("b", "1"));

    sandbox
        .kubectl(
            "annotate",
            "configmap/a",
            "meta.helm.sh/release-name=next",
            "meta.helm.sh/release-namespace=" + sandbox.namespace())
        .ok();
    app.owner().reconcile();
    app.deploy(configMap("b", "1"));

    assertThat(map.exists()).isTrue();
  }

  @Test
  void aReleaseDoesNotTakeBackWhatWasMarkedForAnother() {
    App app = App.deployed(sandbox, App.Kind.RELEASE, configMap("a", "1"), configMap("b", "1"));

    sandbox
        .kubectl("annotate", "configmap/a", "--overwrite", "meta.helm.sh/release-name=next")
        .ok();
    app.awaitMessage("Overridden", "has been labelled for the Helm release");
    app.deploy(configMap("b", "1"));

    assertThat(map.exists()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--server-side", "--server-side=false"})
  void aRootThatWasAppliedWithKubectlManagesItself(String method) {
    String root = "metadata: {namespace: %s,".formatted(sandbox.namespace());
    String manifest = Apps.child(sandbox, "root", "./root").replace("metadata: {", root);
    String revision =
        sandbox.push(Map.of("root/root.yaml", manifest, "root/a.yaml", configMap("a", "1")));

    sandbox
        .kubectl(
            "apply",
            method,
            "-f",
            Host.write(Host.folder("root").resolve("root.yaml"), manifest).toString())
        .ok();

    LiveObject owner = sandbox.object("Kustomization", "root");
    assertThat(Apps.awaitApplied(owner, revision).at(OWNER_LABEL).asText()).isEqualTo("root");
    assertThat(owner.events()).noneMatch(event -> event.path("type").asText().equals("Warning"));
  }
}
