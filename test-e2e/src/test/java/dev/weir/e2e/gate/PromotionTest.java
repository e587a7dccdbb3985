package dev.weir.e2e.gate;

import static dev.weir.e2e.harness.LiveObject.condition;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A policy's {@code after}. The Kustomizations staging and prod each apply one folder. */
class PromotionTest {
  private static final String DEPLOYMENT =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: web}]}
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();
  private final LiveObject staging = sandbox.object("Kustomization", "staging");
  private final LiveObject prod = sandbox.object("Kustomization", "prod");

  @Test
  void waitsForTheCommitThenForTheWorkloadsAndThenForTheSoak() {
    start();
    policy("{name: staging, soak: 2s}");
    staging.patch("spec: {suspend: true}");

    push(2, Map.of("staging/web.yaml", DEPLOYMENT));
    awaitHeld("staging is suspended");

    staging.patch("spec: {suspend: false}");
    awaitHeld("Deployment/" + sandbox.namespace() + "/web is not healthy");
    assertThat(versionInProd()).isEqualTo("1");

    // A time that is ahead makes the soak as long as the test needs it.
    becomeAvailable(Instant.parse("2100-01-01T00:00:00Z"));
    awaitHeld("has been healthy for less than 2s");
    assertThat(sandbox.list("weir.dev/v1alpha1/Hold"))
        .map(hold -> hold.at("/spec/change/goesAt").asText())
        .containsExactly("2100-01-01T00:00:02Z");

    becomeAvailable(Instant.now());
    prod.requestReconcile();
    sandbox.object("ConfigMap", "prod").awaitText("/data/version", "2");
  }

  @Test
  void aPredecessorThatThePolicySelectsWaitsOnlyForThoseNamedBeforeIt() {
    start();
    sandbox
        .apply(
            """
            apiVersion: weir.dev/v1alpha1
            kind: DeployPolicy
            metadata: {name: order}
            spec: {owners: [{}], after: [{name: staging}, {name: prod}]}
            """)
        .awaitReady();

    push(2, Map.of());

    sandbox.object("ConfigMap", "prod").awaitText("/data/version", "2");
    assertThat(sandbox.object("ConfigMap", "staging").text("/data/version")).isEqualTo("2");
  }

  @Test
  void anotherClusterHoldsTheChangeUntilItAnswers() {
    start();
    policy("{name: staging, kubeConfig: {secretRef: {name: remote}}}");
    push(2, Map.of());
    awaitHeld("Secret '" + sandbox.namespace() + "/remote' for spec.kubeConfig not found");

    String kubeconfig = sandbox.kubectl("config", "view", "--flatten").ok();
    storeKubeconfig(
        kubeconfig.replace(sandbox.plane().url(), "https://127.0.0.1:" + Host.freePort()));
    awaitHeld("127.0.0.1");
    assertThat(versionInProd()).isEqualTo("1");

    storeKubeconfig(kubeconfig);
    sandbox.object("ConfigMap", "prod").awaitText("/data/version", "2");
  }

  @Test
  void underLockdownATenantsPolicyLearnsNothingOfAnotherNamespace() {
    sandbox.startOwnWeir("--no-cross-namespace-refs");
    start();
    LiveObject policy = policy("{name: staging, namespace: default}");

    push(2, Map.of());

    awaitHeld("cross-namespace references have been blocked");
    assertThat(condition(policy.get(), "Suspect").path("message").asText())
        .contains("no change will pass");
  }

  @Test
  void aPolicysStatusSaysWhatItDoesOrWhyItCannotBeRead() {
    LiveObject policy =
        sandbox.apply(
            """
            apiVersion: weir.dev/v1alpha1
            kind: DeployPolicy
            metadata: {name: freeze}
            spec:
              owners: [{kind: HelmRelase}]
              windows: [{type: Deny, from: "2020-01-01", until: "2099-12-31", reason: audit}]
            """);
    JsonNode ready = policy.awaitReady();
    assertThat(condition(ready, "Ready").path("message").asText())
        .startsWith("Closed until 2100-01-01T00:00:00Z, since changes are frozen: audit");
    assertThat(condition(ready, "Suspect").path("message").asText())
        .contains("did you mean \"HelmRelease\"");
    assertThat(ready.at("/metadata/finalizers")).isEmpty();

    policy.patch("spec: {windows: [{type: Deny, schedule: '0 0 30 2 *', duration: 1h}]}");
    assertThat(policy.awaitFailure("PolicyInvalid"))
        .contains("spec.windows[0].schedule", "never fires");

    policy.patch(
        "spec: {windows: [{type: Deny, from: '2020-01-01', until: '%s'}]}"
            .formatted(Instant.now().plusSeconds(2)));
    policy.await(
        "is open", state -> condition(state, "Ready").path("message").asText().equals("Open"));
  }

  @Test
  void aLiveDiffListsTheGatesOfTheClustersPolicies() {
    start();
    policy("{name: staging, soak: 1h}")
        .patch("spec: {windows: [{type: Deny, from: '2020-01-01', until: '2099-12-31'}]}");
    Path checkout = Host.folder("checkout");
    Command.run("git", "init", "--quiet", checkout.toString()).ok();
    Host.write(
        checkout.resolve("prod/config.yaml"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: prod}, data: {version: '2'}}");
    ObjectNode owner = (ObjectNode) prod.get();
    owner.remove("status");
    owner.withObject("/metadata").retain("name", "namespace");
    Path given = Host.write(Host.folder("given").resolve("prod.yaml"), owner.toString());

    Command diff =
        Command.run(
            Host.ROOT.resolve("bin/weir").toString(),
            "diff",
            checkout.resolve("prod").toString(),
            "--live",
            "--with=" + given,
            "--cache-dir=" + Host.folder("cache"),
            "--kubeconfig=" + sandbox.plane().kubeconfig());

    assertThat((diff.out() + diff.err()).replace(sandbox.namespace() + "/", ""))
        .contains(
            "Kustomization/prod: windows, now closed until 2100-01-01T00:00:00Z",
            "Kustomization/prod: promotion after Kustomization/staging, with a soak of 1h (DeployPolicy promote)");
  }

  private void start() {
    push(1, Map.of());
    sandbox.kustomization("staging", "path: ./staging");
    sandbox.kustomization("prod", "path: ./prod").awaitReady();
    staging.awaitReady();
  }

  private void push(int version, Map<String, String> more) {
    Map<String, String> files = new HashMap<>(more);
    for (String name : new String[] {"staging", "prod"}) {
      files.put(
          name + "/config.yaml",
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {version: '%d'}}"
              .formatted(name, version));
    }
    sandbox.push(files);
  }

  private LiveObject policy(String predecessor) {
    LiveObject policy =
        sandbox.apply(
            """
            apiVersion: weir.dev/v1alpha1
            kind: DeployPolicy
            metadata: {name: promote}
            spec: {owners: [{name: prod}], after: [%s]}
            """
                .formatted(predecessor));
    policy.awaitReady();
    return policy;
  }

  private void becomeAvailable(Instant since) {
    sandbox
        .object("Deployment", "web")
        .patchStatus(
            """
            observedGeneration: 1
            replicas: 1
            updatedReplicas: 1
            readyReplicas: 1
            availableReplicas: 1
            conditions:
              - {type: Available, status: "True", lastTransitionTime: "%s"}
              - {type: Progressing, status: "True", reason: NewReplicaSetAvailable}
            """
                .formatted(since));
  }

  private void storeKubeconfig(String kubeconfig) {
    ObjectNode secret =
        Json.documents("{apiVersion: v1, kind: Secret, metadata: {name: remote}}").getFirst();
    secret.putObject("stringData").put("value", kubeconfig);
    sandbox.apply(secret);
  }

  private void awaitHeld(String cause) {
    prod.await(
        "is held since " + cause,
        state ->
            condition(state, "ChangeHeld").path("reason").asText().equals("AwaitingPromotion")
                && condition(state, "ChangeHeld").path("message").asText().contains(cause));
  }

  private String versionInProd() {
    return sandbox.object("ConfigMap", "prod").text("/data/version");
  }

  @Test
  void aReleaseWaitsUntilItsPredecessorHasDeployedTheValuesOfTheCommit() {
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
            "chart/templates/all.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}'}, data: {image: '{{ .Values.image }}'}}"));
    sandbox.apply(
        "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {values.yaml: 'word: s3cret'}}");
    pushReleases("one");
    for (String name : List.of("staging", "prod")) {
      sandbox.kustomization(name, "path: ./%s\nwait: true".formatted(name)).awaitReady();
    }
    Gated release = new Gated(sandbox, sandbox.object("HelmRelease", "prod-web"));
    release.policy("after: [{kind: HelmRelease, name: staging-web}]");

    String revision = pushReleases("two");
    List.of(staging, prod).forEach(parent -> Apps.awaitApplied(parent, revision));
    release.owner().requestReconcile();

    release.awaitHeld(
        "AwaitingPromotion", hold -> hold.path("summary").asText().contains("valuesFrom"));
    sandbox.object("HelmRelease", "staging-web").requestReconcile();
    sandbox.object("ConfigMap", "prod-web").awaitText("/data/image", "two");
  }

  /** Nothing watches these values, so each release finds them only at its next run. */
  private String pushReleases(String image) {
    String files =
        """
        {apiVersion: v1, kind: ConfigMap, metadata: {name: %1$s}, data: {values.yaml: 'image: %2$s'}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %1$s-web}
        spec:
          interval: 1h
          chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}}
          valuesFrom: [{kind: ConfigMap, name: %1$s}, {kind: Secret, name: login}]
        """;
    return sandbox.push(
        Map.of(
            "staging/all.yaml",
            files.formatted("staging", image),
            "prod/all.yaml",
            files.formatted("prod", image)));
  }
}
