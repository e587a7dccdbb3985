package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * What a restart takes on trust, and what it does not. A webhook would reach another test's Weir.
 */
@Execution(ExecutionMode.SAME_THREAD)
class CheckpointTest {
  private static final String CHECKPOINT = "/status/history/0/metadata/weir.dev~1checkpoint";
  private static final String MUTATE =
      "[{\"op\": \"replace\", \"path\": \"/data/key\", \"value\": \"mutated\"}]";

  @AutoClose private static final ControlPlane PLANE = new ControlPlane();
  @AutoClose private final Sandbox sandbox = new Sandbox(PLANE);

  @Test
  void aRestartAsksNothingOfWhatIsUnchangedAndStillHealsAndPrunesIt() {
    LiveObject app = deploy();

    assertThat(requestsOfARestartAfter(() -> {})).isEmpty();

    LiveObject settings = sandbox.object("ConfigMap", "a");
    settings.patchAs("meddler", "data: {key: edited}");
    settings.awaitText("/data/key", "git");
    Apps.awaitApplied(app, sandbox.push(Map.of(), "b.yaml"));
    assertThat(sandbox.object("ConfigMap", "b").exists()).isFalse();
    assertThat(sandbox.object("Deployment", "web").exists()).isTrue();
  }

  @Test
  void whatChangedWhileWeirWasDownIsSeen() {
    LiveObject app = deploy();
    LiveObject settings = sandbox.object("ConfigMap", "a");

    requestsOfARestartAfter(() -> settings.patchAs("meddler", "data: {key: edited}"));
    assertThat(settings.text("/data/key")).isEqualTo("git");

    requestsOfARestartAfter(settings::delete);
    assertThat(settings.text("/data/key")).isEqualTo("git");

    sandbox.weir().kill();
    sandbox
        .object("Deployment", "web")
        .patchStatus(
            "{conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");
    int mark = sandbox.requests().size();
    sandbox.weir().restart();
    assertThat(app.awaitFailure("HealthCheckFailed")).contains("Deployment", "web");
    assertThat(sandbox.requestsSince(mark)).noneMatch(ApiRequest::isDryRun);
  }

  @Test
  void aWebhookThatWentWhileWeirWasDownIsSeen() {
    try (MutatingWebhook webhook = new MutatingWebhook(sandbox, _ -> MUTATE)) {
      deploy();
      LiveObject settings = sandbox.object("ConfigMap", "a");
      assertThat(settings.text("/data/key")).isEqualTo("mutated");

      requestsOfARestartAfter(webhook::remove);

      settings.awaitText("/data/key", "git");
    }
  }

  @Test
  void restartsDoNotPutTheAuditOff() {
    AtomicReference<String> patch = new AtomicReference<>(MUTATE);
    try (MutatingWebhook _ = new MutatingWebhook(sandbox, _ -> patch.get())) {
      deploy("--audit-interval=12s");
      patch.set("[]");

      Wait.until(
          "an audit between restarts",
          () -> {
            requestsOfARestartAfter(() -> {});
            return sandbox.object("ConfigMap", "a").text("/data/key").equals("git");
          });
    }
  }

  @Test
  void aClusterThatIsDownIsNotAskedOnceForEachObject() throws IOException {
    try (Gateway gateway = new Gateway(PLANE)) {
      sandbox.startOwnWeir();
      ObjectNode secret =
          (ObjectNode) Json.yaml("{apiVersion: v1, kind: Secret, metadata: {name: remote}}");
      secret
          .putObject("stringData")
          .put("value", Files.readString(Path.of(gateway.environment().get("KUBECONFIG"))));
      sandbox.apply(secret);
      sandbox.push(
          IntStream.range(0, 20)
              .boxed()
              .collect(Collectors.toMap(i -> i + ".yaml", i -> configMap("c" + i, "git"))));
      LiveObject app = sandbox.kustomization("app", "kubeConfig: {secretRef: {name: remote}}");
      app.awaitReady();
      awaitCheckpoint(app);

      sandbox.weir().kill();
      AtomicInteger lookups = new AtomicInteger();
      gateway.refuse(request -> {
        if (request.uri().equals("/api/v1")) {
          lookups.incrementAndGet();
        }
        return 500;
      });
      sandbox.weir().restart();
      app.awaitFailure("ReconciliationFailed");
      int withCheckpoint = lookups.getAndSet(0);
      app.reconcile();

      assertThat(withCheckpoint).isPositive().isLessThanOrEqualTo(lookups.get() + 1);
    }
  }

  private LiveObject deploy(String... flags) {
    sandbox.startOwnWeir(
        Stream.concat(Stream.of("--health-settle-time=0s"), Stream.of(flags))
            .toArray(String[]::new));
    sandbox.push(
        Map.of(
            "a.yaml", configMap("a", "git"),
            "b.yaml", configMap("b", "git"),
            "web.yaml", deployment("web", "")));
    LiveObject app = sandbox.kustomization("app", "wait: true");
    Apps.rollOut(sandbox.object("Deployment", "web"));
    app.awaitReady();
    awaitCheckpoint(app);
    return app;
  }

  /** The first run of a process may end before the webhooks have been listed. */
  private static void awaitCheckpoint(LiveObject app) {
    Wait.until("a checkpoint", () -> !app.reconcile().at(CHECKPOINT).isMissingNode());
  }

  /** Those for the app and its objects, until its first run has ended. */
  private List<ApiRequest> requestsOfARestartAfter(Runnable change) {
    sandbox.weir().kill();
    change.run();
    int mark = sandbox.requests().size();
    sandbox.weir().restart();
    Wait.until(
        "a successful run",
        () ->
            sandbox
                .weir()
                .metrics()
                .lines()
                .anyMatch(line ->
                    line.matches(
                        "controller_runtime_reconcile_total.*\"kustomization\".*\"requeue_after\".* [1-9].*")));
    return sandbox.requestsSince(mark).stream()
        .filter(each -> each.resource().matches("configmaps|deployments|kustomizations/status"))
        .filter(each -> !each.name().isEmpty())
        .toList();
  }
}
