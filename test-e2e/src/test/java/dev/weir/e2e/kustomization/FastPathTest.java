package dev.weir.e2e.kustomization;

import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.awaitMoreRuns;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static dev.weir.e2e.kustomization.Apps.message;
import static dev.weir.e2e.kustomization.Apps.rollOut;
import static dev.weir.e2e.kustomization.Apps.runs;
import static dev.weir.e2e.kustomization.Apps.uid;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FastPathTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void anIdleKustomizationSendsNoRequestAtItsInterval() {
    // In the shared Weir, a prune in another test reads the variables of every Kustomization.
    sandbox.startOwnWeir();
    sandbox.apply(configMap("vars", "from-config"));
    sandbox.push(
        Map.of("app/all.yaml", configMap("a", "${key}") + "---\n" + deployment("web", "")));
    LiveObject app =
        sandbox.kustomization(
            "app",
            "{path: app, interval: 300ms, timeout: 5m, wait: true, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}");
    rollOut(sandbox.object("Deployment", "web"));
    app.awaitReady();
    app.awaitEvent("Reconciliation finished");
    // Until the watch on ConfigMaps is up, each run has to read its variables.
    Wait.until("the watches", () -> requestsOfRuns(2).stream().allMatch(ApiRequest::isWatch));

    assertThat(requestsOfRuns(4)).allMatch(ApiRequest::isWatch);
    assertThat(sandbox.object("ConfigMap", "a").text("/data/key")).isEqualTo("from-config");
  }

  @Test
  void aCommitToOneAppOfManyRebuildsAndAppliesOnlyThatApp() {
    WeirProcess weir = sandbox.startOwnWeir();
    Map<String, String> files =
        new HashMap<>(
            Map.of(
                "base/kustomization.yaml",
                "resources: [cm.yaml]",
                "base/cm.yaml",
                configMap("base", "1")));
    List<String> names = List.of("one", "two", "three", "four", "five");
    for (String name : names) {
      files.put(
          name + "/kustomization.yaml",
          "{namePrefix: %s-, resources: [../base, own.yaml]}".formatted(name));
      files.put(name + "/own.yaml", configMap("own", "1"));
    }
    sandbox.push(files);
    List<LiveObject> apps =
        names.stream().map(name -> sandbox.kustomization(name, "path: " + name)).toList();
    apps.forEach(LiveObject::awaitReady);
    Wait.until(
        "the watch",
        () ->
            weir.requests().stream()
                .anyMatch(request -> request.isWatch() && request.uri().contains("/configmaps")));
    assertThat(weir.metrics()).containsPattern("weir_builds_total\\{result=\"run\",?} 5.0");
    int mark = sandbox.requests().size();

    String revision = sandbox.push(Map.of("two/own.yaml", configMap("own", "2")));
    apps.forEach(app -> awaitApplied(app, revision));

    assertThat(sandbox.object("ConfigMap", "two-own").text("/data/key")).isEqualTo("2");
    assertThat(weir.metrics()).containsPattern("weir_builds_total\\{result=\"run\",?} 6.0");
    List<ApiRequest> requests = sandbox.requestsSince(mark);
    assertThat(requests)
        .filteredOn(request -> request.uri().contains("/configmaps"))
        .isNotEmpty()
        .allMatch(request -> request.uri().contains("/two-own"));
    assertThat(requests)
        .filteredOn(request -> request.uri().contains("/kustomizations/five"))
        .hasSizeLessThanOrEqualTo(1);
  }

  @Test
  void restoresAnEditedObjectAndSaysWhoChangedWhat() {
    LiveObject app = deploy(configMap("a", "git") + "---\n" + configMap("b", "git"));
    LiveObject a = sandbox.object("ConfigMap", "a");
    awaitQuiet("app");
    int mark = sandbox.requests().size();

    a.patchAs("meddler", "data: {key: edited}");

    a.awaitText("/data/key", "git");
    app.awaitEvent("meddler changed data.key");
    assertThat(sandbox.requestsSince(mark))
        .noneMatch(request -> request.uri().contains("/configmaps/b"));
  }

  @Test
  void restoresADeletedObject() {
    LiveObject app = deploy(deployment("web", ""));
    LiveObject web = sandbox.object("Deployment", "web");
    String first = uid(web);

    web.delete();

    web.await("be another", state -> !state.at("/metadata/uid").asText().equals(first));
    app.awaitEvent("it was deleted");
  }

  @Test
  void aStatusUpdateIsNoDrift() {
    deploy(deployment("web", "") + "---\n" + configMap("a", "git"));
    awaitQuiet("app");
    int mark = sandbox.requests().size();

    rollOut(sandbox.object("Deployment", "web"));
    sandbox.object("ConfigMap", "a").patch("data: {key: edited}");

    sandbox.object("ConfigMap", "a").awaitText("/data/key", "git");
    assertThat(sandbox.requestsSince(mark))
        .noneMatch(request -> request.uri().contains("/deployments/"));
  }

  @Test
  void aRequestedRunChecksEverything() {
    LiveObject app = deploy(configMap("a", "git"));
    int mark = sandbox.requests().size();

    app.reconcile();

    Wait.until(
        "a dry run",
        () ->
            sandbox.requestsSince(mark).stream()
                .anyMatch(
                    request -> request.isDryRun() && request.uri().contains("/configmaps/a")));
    assertThat(sandbox.requestsSince(mark))
        .noneMatch(request -> request.isWrite() && request.uri().contains("/configmaps/"));
  }

  @Test
  void aDependantStartsAsSoonAsItsDependencyIsReady() {
    // With no timer to fall back on, only an event can start the dependant.
    sandbox.startOwnWeir("--requeue-dependency=1h");
    sandbox.push(Map.of("db/db.yaml", deployment("db", ""), "app/a.yaml", configMap("a", "1")));
    LiveObject db = sandbox.kustomization("db", "{path: db, wait: true}");
    LiveObject app = sandbox.kustomization("app", "{path: app, dependsOn: [{name: db}]}");
    db.awaitCondition("Healthy", "Unknown");
    assertThat(app.awaitFailure("DependencyNotReady"))
        .isEqualTo("dependency '%s/db' is not ready", sandbox.namespace());
    assertThat(sandbox.object("ConfigMap", "a").exists()).isFalse();

    rollOut(sandbox.object("Deployment", "db"));

    app.awaitReady();
    assertThat(sandbox.requests())
        .noneMatch(
            request -> request.verb().equals("get") && request.uri().contains("/kustomizations/"));
  }

  @Test
  void aRestartWritesNoWorkload() {
    WeirProcess weir = sandbox.startOwnWeir();
    LiveObject app = deploy(deployment("web", "") + "---\n" + configMap("a", "git"));
    weir.kill();
    int mark = sandbox.requests().size();

    weir.restart();
    app.reconcile();

    assertThat(sandbox.requestsSince(mark))
        .filteredOn(ApiRequest::isWrite)
        .noneMatch(request -> request.uri().matches(".*/(configmaps|deployments)/.*"));
    sandbox.object("ConfigMap", "a").delete();
    sandbox.object("ConfigMap", "a").awaitExists();
  }

  @Test
  void reportsDriftWithoutUndoingItWhenAskedTo() {
    LiveObject app =
        deploy(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {weir.dev/drift: report}}, data: {key: git}}");
    LiveObject a = sandbox.object("ConfigMap", "a");

    a.patchAs("meddler", "data: {key: edited}");

    assertThat(message(app.awaitCondition("Drifted", "True"), "Drifted"))
        .contains("meddler changed data.key");
    assertThat(LiveObject.has(app.reconcile(), "Ready", "True")).isTrue();
    assertThat(a.text("/data/key")).isEqualTo("edited");
    a.patch("data: {key: git}");
    app.await("be clear of drift", state -> LiveObject.condition(state, "Drifted").isMissingNode());
  }

  @Test
  void leavesDriftToTheNextRunWhenAskedTo() {
    LiveObject app = deploy(configMap("a", "git"));
    app.patch("metadata: {annotations: {weir.dev/drift: interval}}");
    app.reconcile();
    LiveObject witness = sandbox.object("ConfigMap", "witness");
    String revision = sandbox.push(Map.of("other/cm.yaml", configMap("witness", "git")));
    sandbox.kustomization("other", "path: other").awaitReady();
    awaitApplied(app, revision);

    // One watch brings both edits, in order: once the second is undone, the first has been seen.
    sandbox.object("ConfigMap", "a").patch("data: {key: edited}");
    witness.patch("data: {key: edited}");
    witness.awaitText("/data/key", "git");

    assertThat(sandbox.object("ConfigMap", "a").text("/data/key")).isEqualTo("edited");
    app.reconcile();
    assertThat(sandbox.object("ConfigMap", "a").text("/data/key")).isEqualTo("git");
  }

  @Test
  void backsOffFromAFightAndReportsIt() {
    LiveObject app = deploy(configMap("a", "git"));
    LiveObject a = sandbox.object("ConfigMap", "a");

    for (int round = 0; round < 5; round++) {
      a.patchAs("rival-controller", "data: {key: theirs}");
      a.awaitText("/data/key", "git");
    }

    JsonNode event = app.awaitEvent("corrections are slowing down");
    assertThat(event.path("type").asText()).isEqualTo("Warning");
    assertThat(event.path("message").asText()).contains("rival-controller changed data.key");
    a.patchAs("rival-controller", "data: {key: theirs}");
    a.awaitText("/data/key", "git");
  }

  private LiveObject deploy(String manifests) {
    sandbox.push(Map.of("app/all.yaml", manifests));
    LiveObject app = sandbox.kustomization("app", "path: app");
    app.awaitReady();
    return app;
  }

  /** Waits for a run that reads no workload, which shows that the watches are up. */
  private void awaitQuiet(String name) {
    Wait.until(
        "a run without requests",
        () -> {
          int mark = sandbox.requests().size();
          int before = runs(sandbox, name);
          sandbox
              .object("Kustomization", name)
              .patch("metadata: {annotations: {weir.dev/test: '%s'}}".formatted(UUID.randomUUID()));
          Wait.until("a run", () -> runs(sandbox, name) > before);
          return sandbox.requestsSince(mark).stream()
              .noneMatch(request -> request.isDryRun() || request.uri().contains("/deployments/"));
        });
  }

  private List<ApiRequest> requestsOfRuns(int count) {
    int mark = sandbox.requests().size();
    awaitMoreRuns(sandbox, "app", count);
    return sandbox.requestsSince(mark);
  }
}
