package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import dev.weir.e2e.kustomization.Apps;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Webhooks and CRDs that change, or hang. One test's webhook would wake another's Weir. */
@Execution(ExecutionMode.SAME_THREAD)
class AdmissionTest {
  private static final String MUTATE =
      "[{\"op\": \"replace\", \"path\": \"/data/key\", \"value\": \"mutated\"}]";

  @AutoClose private static final ControlPlane PLANE = new ControlPlane();
  @AutoClose private final Sandbox sandbox = new Sandbox(PLANE);

  @Test
  void gitsValueReturnsOnceTheWebhookThatRewroteItIsGone() {
    try (MutatingWebhook webhook = new MutatingWebhook(sandbox, _ -> MUTATE)) {
      LiveObject settings = deployMutated();

      webhook.remove();

      settings.awaitText("/data/key", "git");
    }
  }

  @Test
  void theAuditFindsWhatNoWatchShows() {
    AtomicReference<String> patch = new AtomicReference<>(MUTATE);
    try (MutatingWebhook _ = new MutatingWebhook(sandbox, _ -> patch.get())) {
      LiveObject settings = deployMutated("--audit-interval=5s");

      patch.set("[]");

      settings.awaitText("/data/key", "git");
    }
  }

  private LiveObject deployMutated(String... flags) {
    sandbox.startOwnWeir(flags);
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));
    sandbox.kustomization("app", "").awaitReady();
    awaitWatchOf("mutatingwebhookconfigurations");
    LiveObject settings = sandbox.object("ConfigMap", "a");
    assertThat(settings.text("/data/key")).isEqualTo("mutated");
    return settings;
  }

  private void awaitWatchOf(String resource) {
    Wait.until(
        "a watch of " + resource,
        () ->
            sandbox.weir().requests().stream()
                .anyMatch(each -> each.verb().equals("watch") && each.resource().equals(resource)));
  }

  @Test
  void aChangedCrdBringsANewLookAtItsObjectsAlone() {
    String crd =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: queues.example.com}
        spec:
          group: example.com
          scope: Namespaced
          names: {kind: Queue, plural: queues}
          versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
              spec: {type: object, properties: {size: {type: integer, maximum: %d}}}}}}}
        """;
    sandbox.apply(crd.formatted(9)).awaitCondition("Established", "True");
    sandbox.startOwnWeir();
    sandbox.push(
        Map.of(
            "a.yaml",
            configMap("a", "git"),
            "queue.yaml",
            "{apiVersion: example.com/v1, kind: Queue, metadata: {name: q}, spec: {size: 5}}"));
    sandbox.kustomization("app", "").awaitReady();
    awaitWatchOf("customresourcedefinitions");
    int mark = sandbox.requests().size();
    int runs = Apps.runs(sandbox, "app");

    sandbox.apply(crd.formatted(8));

    Wait.until(
        "a new look at the Queue",
        () ->
            Apps.runs(sandbox, "app") > runs
                && sandbox.requestsSince(mark).stream()
                    .anyMatch(request -> request.resource().equals("queues")));
    assertThat(sandbox.requestsSince(mark))
        .noneMatch(request -> request.resource().equals("configmaps"));
  }

  @Test
  void ownersBehindAHangingWebhookTakeNeitherAllSlotsNorAllWorkers() {
    CountDownLatch answer = new CountDownLatch(1);
    Set<String> hanging = ConcurrentHashMap.newKeySet();
    try (MutatingWebhook _ =
        new MutatingWebhook(
            sandbox,
            name -> {
              if (name.startsWith("slow") && hanging.add(name)) {
                Host.io(() -> answer.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS));
              }
              return "[]";
            })) {
      WeirProcess weir = sandbox.startOwnWeir("--concurrent=2", "--concurrent-requests=4");
      sandbox.push(
          Map.of(
              "fast/a.yaml", configMap("a", "git"),
              "slow1/a.yaml", Apps.configMaps("slow1-", 16),
              "slow2/a.yaml", Apps.configMaps("slow2-", 16)));
      sandbox.kustomization("fast", "path: ./fast").awaitReady();
      List.of("slow1", "slow2").forEach(name -> sandbox.kustomization(name, "path: ./" + name));
      Wait.until(
          "both to hang",
          () ->
              Stream.of("slow1", "slow2")
                  .allMatch(owner -> hanging.stream().anyMatch(name -> name.startsWith(owner))));

      sandbox.object("ConfigMap", "a").delete();

      sandbox.object("ConfigMap", "a").awaitExists();
      assertThat(weir.requests())
          .as("answered requests of the slow owners")
          .noneMatch(request ->
              request.name().startsWith("slow1-") || request.name().startsWith("slow2-"));
    } finally {
      answer.countDown();
    }
  }
}
