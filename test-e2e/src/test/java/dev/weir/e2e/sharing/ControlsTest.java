package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A suspension, or a label or annotation that steers Weir, set on a live object. */
class ControlsTest {
  private static final String CRON_JOB =
      """
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        suspend: %s
        schedule: '%s * * * *'
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject map = sandbox.object("ConfigMap", "a");
  private final LiveObject cronJob = sandbox.object("CronJob", "report");

  @ParameterizedTest
  @CsvSource({
    "KUSTOMIZATION, annotate, kustomize.toolkit.fluxcd.io/prune=disabled",
    "KUSTOMIZATION, label, kustomize.toolkit.fluxcd.io/prune=disabled",
    "RELEASE, annotate, helm.sh/resource-policy=keep",
    "CLIENT_SIDE_RELEASE, annotate, helm.sh/resource-policy=keep"
  })
  void aProtectionOutlastsAppliesAndTheCommitThatRemovesTheObject(
      App.Kind kind, String verb, String control) {
    App app = App.deployed(sandbox, kind, configMap("a", "1"), configMap("b", "1"));

    sandbox.kubectl(verb, "configmap/a", control).ok();
    app.owner().reconcile();
    app.deploy(configMap("a", "2"), configMap("b", "1"));
    app.deploy(configMap("b", "1"));

    assertThat(map.text("/data/key")).isEqualTo("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kubectl-annotate", "k9s"})
  void aProtectionThatWasSetWithHelmsMarksOutlastsTheAdoption(String manager) {
    sandbox.apply(configMap("a", "1"));
    map.patchAs(
        manager,
        "metadata: {annotations: {helm.sh/resource-policy: keep, meta.helm.sh/release-name: app, meta.helm.sh/release-namespace: %s}}"
            .formatted(sandbox.namespace()));

    App.deployed(sandbox, App.Kind.RELEASE, configMap("a", "1"), configMap("b", "1"))
        .deploy(configMap("b", "1"));

    assertThat(map.exists()).isTrue();
  }

  @Test
  void forceByHandEndsAtTheIntervalAndItsRefusalDoesNot() {
    String forced =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}, immutable: true, data: {key: '%s'}}";
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, forced.formatted(1), configMap("b", "1"));
    sandbox.kubectl("annotate", "configmap/b", "kustomize.toolkit.fluxcd.io/force=enabled").ok();
    sandbox.kubectl("annotate", "configmap/a", "kustomize.toolkit.fluxcd.io/prune=disabled").ok();
    app.owner().reconcile();
    assertThat(sandbox.object("ConfigMap", "b").get().at("/metadata/annotations")).isEmpty();

    app.deploy(forced.formatted(2));
    app.owner().reconcile();
    assertThat(map.text("/metadata/annotations/kustomize.toolkit.fluxcd.io~1prune"))
        .isEqualTo("disabled");

    sandbox
        .kubectl(
            "annotate", "configmap/a", "--overwrite", "kustomize.toolkit.fluxcd.io/force=disabled")
        .ok();
    app.commit(forced.formatted(3));
    assertThat(app.owner().awaitFailure("ReconciliationFailed")).contains("force: disabled");
    assertThat(map.text("/data/key")).isEqualTo("2");
  }

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void aSuspensionOutlastsAManifestThatSaysOtherwise(App.Kind kind) {
    App app = App.deployed(sandbox, kind, CRON_JOB.formatted(false, 1));

    cronJob.patchAs("kubectl-patch", "spec: {suspend: true}");
    app.awaitMessage("Overridden", "/report has spec.suspend=true, set by kubectl-patch");
    app.deploy(CRON_JOB.formatted(false, 2));

    assertThat(cronJob.text("/spec/schedule")).startsWith("2");
    assertThat(cronJob.text("/spec/suspend")).isEqualTo("true");
    cronJob.patchAs("kubectl-patch", "spec: {suspend: false}");
    app.awaitNo("Overridden");
  }

  @Test
  void aReleaseWithoutDriftDetectionEndsItsConditionToo() {
    App app = App.deployed(sandbox, App.Kind.RELEASE, CRON_JOB.formatted(false, 1));
    app.owner().patch("spec: {driftDetection: null}");
    app.awaitReady();

    cronJob.patchAs("kubectl-patch", "spec: {suspend: true}");
    app.deploy(CRON_JOB.formatted(false, 2));
    app.awaitMessage("Overridden", "spec.suspend=true");

    cronJob.patchAs("kubectl-patch", "spec: {suspend: false}");
    app.awaitNo("Overridden");
  }

  @ParameterizedTest
  @EnumSource(App.Kind.class)
  void aSuspensionThatGitHasAdoptedEndsWithGit(App.Kind kind) {
    App app = App.deployed(sandbox, kind, CRON_JOB.formatted(true, 1));

    app.deploy(CRON_JOB.formatted(false, 1));

    assertThat(cronJob.text("/spec/suspend")).isEqualTo("false");
  }

  @Test
  void aSuspensionByHandThatIsThenCommittedEndsWithGit() {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, CRON_JOB.formatted(false, 1));
    cronJob.patchAs("kubectl-patch", "spec: {suspend: true}");

    app.deploy(CRON_JOB.formatted(true, 1));
    app.awaitNo("Overridden");
    app.deploy(CRON_JOB.formatted(false, 1));

    assertThat(cronJob.text("/spec/suspend")).isEqualTo("false");
  }

  @Test
  void resumingWhatGitSuspendsLastsUntilTheInterval() {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, CRON_JOB.formatted(true, 1));

    cronJob.patchAs("kubectl-patch", "spec: {suspend: false, schedule: '9 * * * *'}");

    assertThat(cronJob.awaitText("/spec/schedule", "1 * * * *").at("/spec/suspend").asBoolean())
        .isFalse();
    app.awaitMessage("Overridden", "spec.suspend=false, set by kubectl-patch, until the next");
    app.owner().reconcile();
    assertThat(cronJob.text("/spec/suspend")).isEqualTo("true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report", "reprot"})
  void anEditUnderALiveDriftAnnotationStays(String mode) {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "git"));

    sandbox.kubectl("annotate", "configmap/a", "weir.dev/drift=" + mode).ok();
    map.patchAs("kubectl-edit", "data: {key: hotfix}");
    app.awaitMessage("Overridden", "/a has weir.dev/drift=" + mode);
    app.owner().reconcile();
    assertThat(map.text("/data/key")).isEqualTo("hotfix");

    sandbox.kubectl("annotate", "configmap/a", "weir.dev/drift-").ok();
    map.awaitText("/data/key", "git");
    app.awaitNo("Overridden");
  }

  @Test
  void anEditThatIsOnlyReportedOutlastsARestartIntoANewCommit() {
    WeirProcess weir = sandbox.startOwnWeir();
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "git"), configMap("b", "1"));
    app.owner().patch("spec: {suspend: true}");
    app.owner().reconcile();
    app.commit(configMap("a", "git"), configMap("b", "2"));
    weir.kill();
    sandbox.kubectl("annotate", "configmap/a", "configmap/b", "weir.dev/drift=report").ok();
    map.patchAs("kubectl-edit", "data: {key: hotfix}");
    app.owner().patch("spec: {suspend: false}");

    weir.restart();

    app.awaitReady();
    assertThat(map.text("/data/key")).isEqualTo("hotfix");
    assertThat(sandbox.object("ConfigMap", "b").text("/data/key")).isEqualTo("2");
  }

  @Test
  void aChildStaysSuspendedAndTheStatusAndTheDiffSayWhatIsOverridden() {
    String child = Apps.child(sandbox, "child", "./child");
    String root =
        Apps.child(sandbox, "root", "./root")
            .replace("prune: true", "prune: true, wait: true")
            .replace("{name: root}", "{name: root, namespace: %s}".formatted(sandbox.namespace()));
    sandbox.push(
        Map.of(
            "root/all.yaml", String.join("---\n", root, child, configMap("a", "1")),
            "child/b.yaml", configMap("b", "1")));
    LiveObject parent = sandbox.apply(root);
    parent.awaitReady();

    sandbox
        .kubectl(
            "patch", "kustomization/child", "--type=merge", "-p", "{\"spec\":{\"suspend\":true}}")
        .ok();
    sandbox
        .kubectl("annotate", "configmap/a", "kustomize.toolkit.fluxcd.io/reconcile=disabled")
        .ok();
    String revision =
        sandbox.push(
            Map.of(
                "root/all.yaml", String.join("---\n", root, child, configMap("a", "2")),
                "child/b.yaml", configMap("b", "2")));
    Apps.awaitApplied(parent, revision);

    String[] sentences = {
      "child has spec.suspend=true, set by kubectl-patch",
      "a is left alone, since it has kustomize.toolkit.fluxcd.io/reconcile=disabled, set by kubectl-annotate"
    };
    assertThat(message(parent.reconcile(), "Overridden")).contains(sentences);
    assertThat(sandbox.object("ConfigMap", "b").text("/data/key")).isEqualTo("1");
    Path checkout = Host.folder("checkout");
    Command.run("git", "clone", "--quiet", sandbox.repo().folder().toString(), checkout.toString())
        .ok();
    Command diff =
        Command.run(
            Host.ROOT.resolve("bin/weir").toString(),
            "diff",
            checkout.resolve("root").toString(),
            "--live",
            "--offline",
            "--kubeconfig=" + sandbox.plane().kubeconfig());
    assertThat(diff.out())
        .as(diff.err())
        .contains(sentences)
        .contains("is suspended, so none of this happens");
  }
}
