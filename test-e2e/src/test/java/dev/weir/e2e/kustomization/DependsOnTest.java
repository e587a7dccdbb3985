package dev.weir.e2e.kustomization;

import static dev.weir.e2e.kustomization.Apps.awaitApplied;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static dev.weir.e2e.kustomization.Apps.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The annotation {@code weir.dev/depends-on}. */
class DependsOnTest {
  private static final Map<String, String> CHART =
      Map.of(
          "db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}",
          "db/templates/a.yaml", configMap("db", "1"),
          "app/a.yaml", configMap("app", "1"));

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final String ns = sandbox.namespace();

  @Test
  void wakesByEventForEachKindOfObjectAndAcrossAKill() {
    WeirProcess weir = sandbox.startOwnWeir("--requeue-dependency=1h", "--no-cross-namespace-refs");
    sandbox.push(CHART);
    String group = ns + ".example.com";
    LiveObject app =
        app(
            "app",
            "Secret/key, Deployment/web\nWidget.%s/w\nCustomResourceDefinition/widgets.%1$s"
                .formatted(group),
            "");
    LiveObject across = app("across", "Secret/kube-system/any", "");

    awaitSays(app, "dependency 'Secret/NS/key' not found");
    assertThat(across.awaitFailure("AccessDenied")).contains("cross-namespace");
    sandbox.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}}");
    awaitSays(app, "dependency 'Deployment/NS/web' not found");
    LiveObject web = sandbox.apply(deployment("web", ""));
    awaitSays(app, "dependency 'Deployment/NS/web' is not ready: ");

    weir.kill();
    weir.restart();
    app.reconcile();
    Apps.rollOut(web);
    awaitSays(app, "the cluster has no kind \"Widget." + group);
    sandbox.apply(Apps.widgetCrd(ns));
    awaitSays(app, "dependency 'Widget/NS/w' not found");
    assertThat(sandbox.object("ConfigMap", "app").exists()).isFalse();
    Apps.createWidget(sandbox);

    app.awaitReady();
    assertThat(sandbox.object("ConfigMap", "app").exists()).isTrue();
  }

  @Test
  void aReleaseAndAKustomizationOfOneSourceGoInOrder() {
    sandbox.push(CHART);
    LiveObject db = release("Kustomization/base");
    LiveObject app = app("app", "HelmRelease/db", "");
    awaitSays(db, "dependency 'Kustomization/NS/base' not found");
    awaitSays(app, "dependency 'HelmRelease/NS/db' is not ready");
    sandbox.push(Map.of("base/a.yaml", configMap("base", "1")));
    sandbox.kustomization("base", "path: base");
    app.awaitReady();

    // A commit that leaves the chart as it is changes only the HelmChart's status.
    awaitApplied(app, sandbox.push(Map.of("app/a.yaml", configMap("app", "2"))));

    db.awaitReady();
    db.patch("spec: {suspend: true}");
    db.reconcile();
    String revision =
        sandbox.push(
            Map.of(
                "db/Chart.yaml",
                "{apiVersion: v2, name: db, version: 2.0.0}",
                "app/a.yaml",
                configMap("app", "3")));
    awaitSays(app, "dependency 'HelmRelease/NS/db' revision is not up to date");
    assertThat(sandbox.object("ConfigMap", "app").text("/data/key")).isEqualTo("2");
    db.patch("spec: {suspend: false}");
    awaitApplied(app, revision);
    assertThat(db.text("/status/history/0/chartVersion")).isEqualTo("2.0.0");
  }

  @Test
  void namesCyclesAcrossKindsAndThroughTheSpec() {
    sandbox.push(CHART);
    LiveObject app = app("app", "HelmRelease/db", "");
    sandbox.kustomization("base", "dependsOn: [{name: app}]");
    release("Kustomization/base");

    awaitSays(
        app,
        "dependency cycle Kustomization/NS/app -> HelmRelease/NS/db -> Kustomization/NS/base -> Kustomization/NS/app");
    sandbox.object("HelmRelease", "db").awaitFailure("DependencyNotReady");
    sandbox.object("Kustomization", "base").awaitFailure("DependencyNotReady");
    assertThat(weir("why", "ks/app").out()).contains("these wait for each other");
  }

  @Test
  void saysWhenItWaitsForWhatItOrItsDependantIsToApply() {
    sandbox.push(
        Map.of("app/a.yaml", configMap("app", "1"), "late/a.yaml", configMap("late", "1")));
    sandbox.kustomization("late", "{path: late, dependsOn: [{name: app}]}");
    LiveObject app = app("app", "ConfigMap/app", "");

    assertThat(app.awaitFailure("InvalidDependency"))
        .contains("this Kustomization applies it itself");

    annotate(app, "ConfigMap/late");
    awaitSays(
        app,
        "dependency cycle Kustomization/NS/app -> ConfigMap/NS/late -> Kustomization/NS/late -> Kustomization/NS/app");
  }

  @Test
  void aMistypedEntryFailsUntilItIsCorrected() {
    sandbox.push(CHART);
    LiveObject db = release("secret/key");

    assertThat(db.awaitFailure("InvalidDependency")).contains("\"secret/key\"", "as in a manifest");
    assertThat(LiveObject.has(db.get(), "Stalled", "True")).isTrue();
    annotate(db, "Secert/key");
    awaitSays(db, "(did you mean \"Secret\"?)");
    assertThat(db.awaitEvent("Secert").path("type").asText()).isEqualTo("Warning");
    annotate(db, "Namespace/a/b");
    awaitSays(db, "write Namespace/b");

    annotate(db, "Namespace/" + ns);
    db.awaitReady();
    // A release that is installed recovers too, although its generation stays the same.
    annotate(db, "x");
    db.awaitCondition("Stalled", "True");
    annotate(db, "");
    assertThat(LiveObject.has(db.awaitReady(), "Stalled", "True")).isFalse();
  }

  @Test
  void aTenantLearnsOnlyOfWhatItsAccountMayGet() {
    sandbox.push(CHART);
    grantConfigMaps();
    sandbox.apply("{apiVersion: v1, kind: Secret, metadata: {name: there}}");
    LiveObject app = app("app", "Secret/there", "serviceAccountName: tenant");

    String there = app.awaitFailure("AccessDenied");
    annotate(app, "Secret/absent");
    awaitSays(app, there.replace("there", "absent"));
    annotate(app, "GitRepository/repo");
    awaitSays(app, "allows get on gitrepositories");

    sandbox.apply(configMap("flag", "1"));
    annotate(app, "ConfigMap/flag");
    app.awaitReady();
    assertThat(sandbox.requests())
        .filteredOn(request -> request.verb().equals("get") && request.name().equals("flag"))
        .extracting(ApiRequest::impersonated)
        .containsOnly("system:serviceaccount:" + ns + ":tenant");
  }

  /** The kubeconfig leads to the same server, so its user's rights tell the two clusters apart. */
  @Test
  void withAKubeConfigOnlyFluxsKindsAreInWeirsCluster() {
    sandbox.push(CHART);
    grantConfigMaps();
    ObjectNode secret =
        Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: remote}}").getFirst();
    ObjectNode config =
        Json.documents(sandbox.kubectl("config", "view", "--flatten", "--minify").ok()).getFirst();
    ((ObjectNode) config.at("/users/0"))
        .putObject("user")
        .put("token", sandbox.kubectl("create", "token", "tenant").ok().strip());
    secret.putObject("stringData").put("value", config.toString());
    sandbox.apply(secret);
    LiveObject app =
        app("app", "GitRepository/repo, Secret/remote", "kubeConfig: {secretRef: {name: remote}}");

    awaitSays(app, "User \"system:serviceaccount:NS:tenant\" cannot get resource \"secrets\"");
    annotate(app, "GitRepository/repo, ConfigMap/flag");
    awaitSays(app, "dependency 'ConfigMap/NS/flag' not found");
    sandbox.apply(configMap("flag", "1"));

    app.awaitReady();
  }

  @Test
  void stacksInstancesAndGeneratorsWaitAndAreWaitedFor() {
    sandbox.push(
        Map.of(
            "lab/.registry/behavior.yaml",
            "crd: {apiVersion: %s.example.com/v1, kind: Lab}".formatted(ns),
            "lab/kustomization.yaml",
            "resources: [a.yaml]",
            "lab/a.yaml",
            configMap("child", "1"),
            "app/a.yaml",
            configMap("app", "1")));
    LiveObject app = app("app", "Lab.%s.example.com/one".formatted(ns), "");
    LiveObject stack = stack("ArtifactGenerator/files");
    LiveObject generator = generator("ConfigMap/first");
    awaitSays(generator, "dependency 'ConfigMap/NS/first' not found");
    awaitSays(stack, "dependency 'ArtifactGenerator/NS/files' is not ready");
    assertThat(sandbox.list("ExternalArtifact")).isEmpty();

    sandbox.apply(configMap("first", "1"));
    stack.awaitReady();
    LiveObject lab = owner(ns + ".example.com/v1", "Lab", "one", "ConfigMap/second", "");
    awaitSays(lab, "dependency 'ConfigMap/NS/second' not found");
    awaitSays(app, "dependency 'Lab/NS/one' is not ready");
    assertThat(weir("why", "ks/app").out())
        .containsSubsequence(
            "depends on Lab/" + ns + "/one", "depends on ConfigMap/" + ns + "/second");
    sandbox.apply(configMap("second", "1"));
    app.awaitReady();

    String revision = sandbox.push(Map.of("lab/a.yaml", configMap("child", "2")));
    awaitApplied(app, revision);
    assertThat(sandbox.object("ConfigMap", "one-child").text("/data/key")).isEqualTo("2");
  }

  @Test
  void aHeldChangeHoldsAChainOfOtherKindsWithoutFailingIt() {
    sandbox.push(
        Map.of(
            "base/a.yaml", configMap("base", "1"),
            "lab/.registry/behavior.yaml",
                "crd: {apiVersion: %s.example.com/v1, kind: Lab}".formatted(ns),
            "lab/kustomization.yaml", "resources: [a.yaml]",
            "lab/a.yaml", configMap("child", "1"),
            "app/a.yaml", configMap("app", "1")));
    LiveObject base = sandbox.kustomization("base", "path: base");
    LiveObject stack = stack("Kustomization/base");
    LiveObject app = app("app", "Stack/lab", "");
    app.awaitReady();
    LiveObject policy =
        sandbox.apply(
            "{apiVersion: weir.dev/v1alpha1, kind: DeployPolicy, metadata: {name: review}, spec: {approval: true, owners: [{kind: Kustomization, name: base}]}}");
    base.reconcile();

    String revision =
        sandbox.push(
            Map.of("base/a.yaml", configMap("base", "2"), "app/a.yaml", configMap("app", "2")));

    for (LiveObject dependant : List.of(stack, app)) {
      // The Stack's CRD stays as it is, so the Stack only passes the hold on.
      JsonNode held =
          dependant.awaitCondition("ChangeHeld", dependant.equals(app) ? "True" : "False");
      assertThat(LiveObject.condition(held, "ChangeHeld").path("reason").asText())
          .isEqualTo("DependencyHeld");
      assertThat(LiveObject.has(held, "Ready", "True")).isTrue();
    }
    assertThat(sandbox.object("ConfigMap", "app").text("/data/key")).isEqualTo("1");
    policy.delete();
    awaitApplied(app, revision);
    assertThat(sandbox.object("ConfigMap", "base").text("/data/key")).isEqualTo("2");
  }

  /** No Weir serves the dependency's shard, so its status is as the test writes it. */
  @Test
  void aGeneratorHearsOfAHoldAndKeepsServingItsArtifactAcrossARestart() throws IOException {
    LiveObject base =
        sandbox.kustomization("base", "{suspend: true, sourceRef: {kind: Bucket, name: none}}");
    base.patch("metadata: {labels: {%s: %s-none}}".formatted(Sandbox.SHARD_LABEL, ns));
    String status =
        "{observedGeneration: 1, conditions: [{type: Ready, status: 'True', reason: Fine, %1$s}, {type: ChangeHeld, status: '%%s', reason: AwaitingApproval, %1$s}]}"
            .formatted(
                "message: m, observedGeneration: 1, lastTransitionTime: '2026-01-01T00:00:00Z'");
    WeirProcess weir = sandbox.startOwnWeir("--requeue-dependency=1h");
    base.patchStatus(status.formatted("False"));
    sandbox.push(CHART);
    LiveObject generator = generator("Kustomization/base");
    generator.awaitReady();
    LiveObject consumer =
        sandbox.kustomization("consumer", "sourceRef: {kind: ExternalArtifact, name: files}");
    consumer.awaitReady();

    base.patchStatus(status.formatted("True"));
    generator.requestReconcile();
    assertThat(message(generator.awaitCondition("ChangeHeld", "False"), "ChangeHeld"))
        .isEqualTo("a change of Kustomization/%s/base has to go first".formatted(ns));
    sandbox.push(Map.of("app/a.yaml", configMap("app", "2")));
    assertThat(LiveObject.has(generator.awaitCondition("ChangeHeld", "True"), "Ready", "True"))
        .isTrue();
    weir.kill();
    Files.move(weir.storage(), Host.folder("lost").resolve("storage"));
    sandbox.object("ConfigMap", "app").delete();
    weir.restart();
    assertThat(sandbox.object("ConfigMap", "app").awaitExists().at("/data/key").asText())
        .isEqualTo("1");

    base.patchStatus(status.formatted("False"));
    sandbox.object("ConfigMap", "app").awaitText("/data/key", "2");
    generator.await("end its hold", state -> message(state, "ChangeHeld").isEmpty());
  }

  @Test
  void statusAndWhyLeadToTheWorkloadThatIsWaitedFor() {
    sandbox.push(CHART);
    sandbox
        .apply(deployment("web", ""))
        .patchStatus(
            "{observedGeneration: 1, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");
    app("app", "Deployment/web", "").awaitFailure("DependencyNotReady");

    assertThat(weir("why", "ks/app").out())
        .startsWith("Deployment/" + ns + "/web is failing")
        .contains("depends on Deployment/" + ns + "/web");
    assertThat(weir("status").out()).contains("Deployment/", "progress deadline exceeded");
  }

  private LiveObject app(String name, String dependsOn, String spec) {
    return owner(
        "kustomize.toolkit.fluxcd.io/v1",
        "Kustomization",
        name,
        dependsOn,
        "interval: 1h, prune: true, path: app, targetNamespace: %s, sourceRef: {kind: GitRepository, name: repo}, %s"
            .formatted(ns, spec));
  }

  private LiveObject release(String dependsOn) {
    return owner(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        "db",
        dependsOn,
        "interval: 1h, chart: {spec: {chart: db, sourceRef: {kind: GitRepository, name: repo}}}");
  }

  private LiveObject stack(String dependsOn) {
    return owner(
        "weir.dev/v1alpha1",
        "Stack",
        "lab",
        dependsOn,
        "interval: 1h, path: lab, sourceRef: {kind: GitRepository, name: repo}");
  }

  private LiveObject generator(String dependsOn) {
    return owner(
        "source.extensions.fluxcd.io/v1beta1",
        "ArtifactGenerator",
        "files",
        dependsOn,
        "sources: [{alias: repo, kind: GitRepository, name: repo}], artifacts: [{name: files, copy: [{from: '@repo/app/**', to: '@artifact/'}]}]");
  }

  private LiveObject owner(
      String apiVersion, String kind, String name, String dependsOn, String spec) {
    ObjectNode body =
        Json.documents(
                "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}"
                    .formatted(apiVersion, kind, name, spec))
            .getFirst();
    body.withObject("/metadata/annotations").put("weir.dev/depends-on", dependsOn);
    return sandbox.apply(body);
  }

  private static void annotate(LiveObject owner, String dependsOn) {
    owner.patch("metadata: {annotations: {weir.dev/depends-on: '%s'}}".formatted(dependsOn));
  }

  private void awaitSays(LiveObject owner, String text) {
    String wanted = text.replace("NS", ns);
    owner.await("say " + wanted, state -> message(state, "Ready").contains(wanted));
  }

  private void grantConfigMaps() {
    sandbox.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: tenant}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: tenant}
        rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: tenant}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: tenant}
        subjects: [{kind: ServiceAccount, name: tenant}]
        """);
  }

  private Command weir(String... arguments) {
    List<String> line = new ArrayList<>(List.of(Host.ROOT.resolve("bin/weir").toString()));
    line.addAll(List.of(arguments));
    line.addAll(List.of("-n", ns));
    return sandbox.plane().run(line);
  }
}
