package dev.weir.e2e.sharing;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code weir pause} and {@code weir resume}. */
class PauseCommandTest {
  private static final String VALUE = "/data/key";
  private static final String UNTIL = "/metadata/annotations/weir.dev~1paused-until";

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject a = sandbox.object("ConfigMap", "a");
  private final LiveObject b = sandbox.object("ConfigMap", "b");

  @Test
  void aPausedObjectIsNotHealedChangedOrCreatedAgainWhileTheOthersAre() {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"), configMap("b", "1"));
    String user = sandbox.kubectl("auth", "whoami", "-o=jsonpath={.status.userInfo.username}").ok();

    Command paused = weir("pause", "cm/a", "--for=1h", "--reason=hot\nfix");
    a.patch("data: {key: mine}");
    app.deploy(configMap("a", "2"), configMap("b", "2"));

    String sentence = "is paused by %s until %s: hot fix".formatted(user, a.text(UNTIL));
    assertThat(paused.ok()).isEqualTo(id("ConfigMap", "a") + " " + sentence + "\n");
    assertThat(paused.err()).isEmpty();
    assertThat(List.of(a.text(VALUE), b.text(VALUE))).containsExactly("mine", "2");
    app.owner().awaitEvent(sentence);
    assertThat(weir("status").out()).contains("paused      " + id("ConfigMap", "a"), sentence);
    assertThat(weir("why", "cm/a").out()).contains(sentence, "weir resume " + id("ConfigMap", "a"));
    JsonNode pause = Json.documents(weir("status", "-o=json").out()).getFirst().at("/rows/0/pause");
    assertThat(pause.valueStream().map(JsonNode::asText))
        .containsExactlyInAnyOrder(user, "hot fix", a.text(UNTIL));

    a.delete();
    app.owner().reconcile();
    assertThat(a.exists()).isFalse();
    assertThat(Apps.inventory(app.owner().get())).hasSize(2);

    assertThat(weir("resume", "cm/a").ok()).contains("is no longer paused");
    a.awaitText(VALUE, "2");
    app.awaitNo("Paused");
    app.owner().awaitEvent("is no longer paused");
    assertThat(weir("resume", "cm/a").ok()).contains("nothing to resume");
  }

  @Test
  void aPruneAndThenTheOwnersDeletionWaitForThePause() {
    App app =
        App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"), configMap("b", "1"));
    pause("cm/a");

    app.deploy(configMap("b", "1"));
    app.awaitMessage("PrunePending", "/a is paused");
    app.owner().delete();
    b.awaitGone();
    app.awaitMessage("Ready", "/a is paused");
    assertThat(a.exists()).isTrue();

    weir("resume", "cm/a").ok();
    a.awaitGone();
    app.owner().awaitGone();
  }

  @Test
  void aNamespaceIsNotPrunedFromUnderAPausedObjectEvenWithTheGuardOff() {
    String name = sandbox.namespace() + "-inner";
    String namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(name);
    sandbox.push(
        Map.of(
            "outer/keep.yaml",
                configMap("b", "1")
                    .replace("name: b", "name: b, namespace: " + sandbox.namespace()),
            "outer/namespace.yaml", namespace,
            "inner/a.yaml", configMap("a", "1")));
    LiveObject outer = sandbox.kustomization("outer", "{path: outer, targetNamespace: null}");
    outer.patch("metadata: {annotations: {weir.dev/prune-guard: disabled}}");
    outer.awaitReady();
    sandbox
        .kustomization("inner", "{path: inner, targetNamespace: %s}".formatted(name))
        .awaitReady();
    weirAs(sandbox.plane().kubeconfig(), "pause", "cm/" + name + "/a", "--for=1h").ok();

    Apps.awaitApplied(outer, sandbox.push(Map.of(), "outer/namespace.yaml"));

    assertThat(Apps.message(outer.get(), "PrunePending")).contains(name + "/a is paused");
    weirAs(sandbox.plane().kubeconfig(), "resume", "cm/" + name + "/a").ok();
    outer.awaitEvent("Namespace/" + name + " deleted");
  }

  @ParameterizedTest
  @EnumSource(names = {"RELEASE", "CLIENT_SIDE_RELEASE"})
  void anUpgradeWaitsForAPausedObject(App.Kind kind) {
    App app = App.deployed(sandbox, kind, configMap("a", "1"), configMap("b", "1"));
    boolean heals = kind == App.Kind.CLIENT_SIDE_RELEASE;
    if (!heals) {
      app.owner().patch("spec: {driftDetection: {mode: disabled}}");
      app.owner().awaitReady();
    }
    pause("cm/a");
    a.patch("data: {key: mine}");

    app.commit(configMap("a", "2"), configMap("b", "2"));
    app.awaitMessage("Paused", "The upgrade waits");
    if (heals) {
      b.patch("data: {key: drifted}");
      b.awaitText(VALUE, "1");
    }

    assertThat(a.text(VALUE)).isEqualTo("mine");
    assertThat(app.owner().text("/status/history/0/version")).isEqualTo("1");
    weir("resume", "cm/a").ok();
    app.awaitReady();
    assertThat(List.of(a.text(VALUE), b.text(VALUE))).containsOnly("2");
  }

  @Test
  void aReleaseNeitherRewritesNorDeletesItsPausedChart() {
    App app = App.deployed(sandbox, App.Kind.RELEASE, configMap("a", "1"));
    String name = sandbox.namespace() + "-app";
    LiveObject chart = sandbox.object("HelmChart", name);
    pause("helmchart/" + name);

    app.owner().patch("spec: {chart: {spec: {reconcileStrategy: Revision}}}");
    app.awaitMessage("Ready", name + " is paused");
    assertThat(chart.text("/spec/reconcileStrategy")).isEqualTo("ChartVersion");

    app.owner().delete();
    a.awaitGone();
    app.owner().reconcile();
    assertThat(chart.get().path("metadata").has("deletionTimestamp")).isFalse();
    weir("resume", "helmchart/" + name).ok();
    chart.awaitGone();
    app.owner().awaitGone();
  }

  @Test
  void aPauseDuringAFailingUpgradePutsOffItsRollback() {
    App app = new App(sandbox, App.Kind.RELEASE, "1h", true);
    app.deploy(configMap("a", "1"));
    app.owner().patch("spec: {upgrade: {remediation: {remediateLastFailure: true}}}");
    app.commit(configMap("a", "2"), Apps.deployment("web", ""));
    LiveObject web = sandbox.object("Deployment", "web");
    web.awaitExists();

    pause("cm/a");
    a.patch("data: {key: mine}");
    web.patchStatus(
        "{observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");

    app.awaitMessage("Paused", "The rollback waits");
    assertThat(a.text(VALUE)).isEqualTo("mine");
    weir("resume", "cm/a").ok();
    a.awaitText(VALUE, "1");
  }

  @Test
  void anUpgradeThatMeetsAnObjectPausedByHandIsDoneAgainAfterwards() {
    LiveObject web = sandbox.object("Deployment", "web");
    String manifest = Apps.deployment("web", "");
    App app = App.deployed(sandbox, App.Kind.RELEASE, manifest);
    app.owner().patch("spec: {driftDetection: {mode: disabled}}");
    app.owner().awaitReady();
    web.patch("metadata: {annotations: {weir.dev/paused-until: '2999-01-01T00:00:00Z'}}");

    app.commit(manifest.replace("web:1", "web:2"));

    app.awaitMessage("Paused", "The upgrade waits");
    assertThat(web.text("/spec/template/spec/containers/0/image")).endsWith(":1");
    assertThat(app.owner().text("/status/upgradeFailures")).isEmpty();
    web.patch("metadata: {annotations: {weir.dev/paused-until: null}}");
    app.awaitReady();
    assertThat(app.owner().text("/status/history/0/version")).isEqualTo("3");
  }

  @Test
  void aPausedOwnerOutlastsItsParentKeepsWhatMovesAndClaimsNothingThatItHasNotApplied() {
    String first =
        sandbox.push(
            Map.of(
                "root/apps.yaml", Apps.child(sandbox, "apps", "./apps"),
                "apps/a.yaml", configMap("a", "1"),
                "apps/b.yaml", configMap("b", "1")));
    LiveObject root = sandbox.kustomization("root", "{path: root, wait: true}");
    LiveObject apps = sandbox.object("Kustomization", "apps");
    root.awaitReady();
    LiveObject next = sandbox.kustomization("next", "{path: root, dependsOn: [{name: apps}]}");
    next.awaitReady();

    pause("ks/apps");
    apps.patch("spec: {timeout: 7m}");
    b.patch("data: {key: mine}");
    String second =
        sandbox.push(
            Map.of("apps/a.yaml", configMap("a", "2"), "root/b.yaml", configMap("b", "2")),
            "apps/b.yaml");
    Apps.awaitApplied(root, second);
    root.reconcile();
    next.awaitFailure("DependencyNotReady");

    assertThat(List.of(a.text(VALUE), b.text(VALUE))).containsExactly("1", "mine");
    assertThat(apps.text("/status/lastAppliedRevision")).isEqualTo(first);
    assertThat(apps.text("/status/observedGeneration")).isEqualTo("1");
    assertThat(weir("why", "ks/next").out()).contains(id("Kustomization", "apps") + " is paused");
    weir("resume", "ks/apps").ok();
    Apps.awaitApplied(apps, second);
    Apps.awaitApplied(next, second);
    b.awaitText(VALUE, "2");
  }

  @Test
  void pausesOutlastAKillAndEndOnTimeUnderAnotherLeader() {
    WeirProcess controller = sandbox.startOwnWeir();
    sandbox.push(Map.of("one/a.yaml", configMap("a", "1"), "two/b.yaml", configMap("b", "1")));
    List<LiveObject> owners =
        List.of(
            sandbox.kustomization("one", "path: one"), sandbox.kustomization("two", "path: two"));
    owners.forEach(LiveObject::awaitReady);
    pause("cm/a");
    pause("ks/two");
    List.of(a, b).forEach(map -> map.patch("data: {key: mine}"));

    controller.kill();
    Map<String, String> environment = Map.of("RUNTIME_NAMESPACE", sandbox.namespace());
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--enable-leader-election",
                "--leader-election-lease-duration=12s",
                "--leader-election-renew-deadline=10s",
                "--leader-election-retry-period=1s"));
    WeirProcess leader = sandbox.startOwnWeir(environment, flags.toArray(String[]::new));
    owners.getFirst().reconcile();
    assertThat(List.of(a.text(VALUE), b.text(VALUE))).containsOnly("mine");

    flags.add("--watch-label-selector=" + Sandbox.SHARD_LABEL + "=" + sandbox.namespace());
    try (WeirProcess _ = new WeirProcess(sandbox.plane(), environment, flags)) {
      weir("pause", "ks/two", "--for=22s").ok();
      weir("pause", "cm/a", "--for=22s").ok();
      Instant end = Instant.parse(a.text(UNTIL));
      leader.kill();

      // The owners' interval is an hour, so only the pauses' own timers can do this.
      a.awaitText(VALUE, "1");
      assertThat(Instant.now()).isAfter(end);
      b.awaitText(VALUE, "1");
      for (LiveObject object : List.of(a, owners.getFirst(), owners.getLast())) {
        object.await("lose its pause", state -> !state.toString().matches("(?is).*[/\"]paused.*"));
      }
    }
  }

  @Test
  void aTimeThatCannotBeReadHoldsAndWarns() {
    App app = App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"));

    app.owner().patch("metadata: {annotations: {weir.dev/paused-until: tomorrow}}");

    assertThat(app.owner().awaitEvent("with no end").path("type").asText()).isEqualTo("Warning");
    app.awaitMessage("Paused", "with no end");
    a.patch("data: {key: mine}");
    assertThat(weir("status").out()).startsWith("failing     " + id("Kustomization", "app"));
    assertThat(a.text(VALUE)).isEqualTo("mine");
    weir("resume", "ks/app").ok();
    a.awaitText(VALUE, "1");
  }

  @Test
  void aPausedSourceFetchesNothingAndALiveDiffTellsOfPauses() {
    String root =
        Apps.child(sandbox, "root", "./root")
            .replace("{name: root}", "{name: root, namespace: %s}".formatted(sandbox.namespace()));
    sandbox.push(Map.of("root/root.yaml", root, "root/a.yaml", configMap("a", "1")));
    sandbox.apply(root).awaitReady();
    pause("gitrepo/repo");
    pause("cm/a");
    pause("ks/root");
    String before = sandbox.gitRepository().text("/status/artifact/revision");
    sandbox.repo().commit(Map.of("root/a.yaml", configMap("a", "2")));
    sandbox.gitRepository().requestReconcile();

    Path checkout = Host.folder("checkout");
    Command.run("git", "clone", "--quiet", sandbox.repo().folder().toString(), checkout.toString())
        .ok();
    Command diff =
        weirAs(sandbox.plane().kubeconfig(), "diff", checkout + "/root", "--live", "--offline");

    assertThat(diff.out())
        .as(diff.err())
        .contains("changes nothing for now", id("ConfigMap", "a") + " as it is for now");
    assertThat(sandbox.gitRepository().text("/status/artifact/revision")).isEqualTo(before);
    assertThat(sandbox.weir().metrics())
        .containsPattern(
            "gotk_resource_info\\{[^}]*%s\",name=\"root\",[^}]*suspended=\"true\""
                .formatted(sandbox.namespace()));
    weir("resume", "gitrepo/repo").ok();
    sandbox
        .gitRepository()
        .await("fetch", state -> !state.at("/status/artifact/revision").asText().equals(before));
  }

  @Test
  void resumeEndsThePinOfARollback() {
    LiveObject owner = sandbox.kustomization("app", "{path: app, suspend: true}");
    owner.awaitText("/metadata/finalizers/0", "finalizers.fluxcd.io");
    owner.patchStatus(
        "conditions: [{type: ChangeHeld, status: 'True', reason: RolledBack, message: pinned, lastTransitionTime: '2020-01-01T00:00:00Z'}]");

    Command resumed = weir("resume", "ks/app");

    assertThat(resumed.ok()).contains("no longer pinned");
    assertThat(resumed.err()).contains("flux resume");
    assertThat(owner.text("/metadata/annotations/weir.dev~1resumed-at")).matches(".*\\.\\d{9}Z");
  }

  @Test
  void saysWhatIsWrongAndGoesAsFarAsTheCallersRightsDo() {
    App.deployed(sandbox, App.Kind.KUSTOMIZATION, configMap("a", "1"));
    sandbox.apply(configMap("b", "1"));

    assertRefused(weir("pause", "cm/aa", "--for=1h"), "ConfigMap/aa not found");
    assertRefused(weir("pause", "cm/a"), "--for");
    assertRefused(weir("pause", "cm/a", "--for=1d"), "--for");
    assertRefused(weir("pause", "cm/b", "--for=1h"), "no owner manages");

    sandbox.kubectl("create", "serviceaccount", "ana").ok();
    sandbox.kubectl("create", "role", "read", "--verb=get", "--resource=configmaps").ok();
    sandbox.kubectl("create", "role", "edit", "--verb=patch", "--resource=configmaps").ok();
    String account = "--serviceaccount=" + sandbox.namespace() + ":ana";
    sandbox.kubectl("create", "rolebinding", "read", "--role=read", account).ok();
    Path ana =
        sandbox.plane().kubeconfigFor(sandbox.kubectl("create", "token", "ana").ok().strip());
    String[] line = {"pause", id("ConfigMap", "a"), "--for=1h"};
    assertRefused(weirAs(ana, line), "the right to patch it");

    sandbox.kubectl("create", "rolebinding", "edit", "--role=edit", account).ok();
    Command paused = weirAs(ana, line);
    assertThat(paused.ok()).contains("by system:serviceaccount:" + sandbox.namespace() + ":ana");
    assertThat(paused.err()).contains("only the object has the pause");
    a.patch("data: {key: mine}");
    sandbox.object("Kustomization", "app").reconcile();
    assertThat(a.text(VALUE)).isEqualTo("mine");
    assertThat(weir("status").out()).contains("/a is paused by system:serviceaccount");
    weirAs(ana, "resume", id("ConfigMap", "a")).ok();
    a.awaitText(VALUE, "1");
  }

  private static void assertRefused(Command command, String text) {
    assertThat(command.exit()).as(command.err()).isEqualTo(2);
    assertThat(command.err()).contains(text);
  }

  /** Pauses for an hour, which Weir must confirm. */
  private void pause(String subject) {
    Command command = weir("pause", subject, "--for=1h", "--timeout=2m");
    assertThat(command.ok()).contains("is paused");
    assertThat(command.err()).isEmpty();
  }

  private String id(String kind, String name) {
    return kind + "/" + sandbox.namespace() + "/" + name;
  }

  private Command weir(String... arguments) {
    List<String> line = new ArrayList<>(List.of(arguments));
    line.add("--namespace=" + sandbox.namespace());
    return weirAs(sandbox.plane().kubeconfig(), line.toArray(String[]::new));
  }

  private Command weirAs(Path kubeconfig, String... arguments) {
    List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
    line.addAll(List.of(arguments));
    line.add("--kubeconfig=" + kubeconfig);
    return sandbox.plane().run(line);
  }
}
