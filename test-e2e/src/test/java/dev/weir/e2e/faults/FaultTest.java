package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.child;
import static dev.weir.e2e.kustomization.Apps.configMap;
import static dev.weir.e2e.kustomization.Apps.inventory;
import static dev.weir.e2e.kustomization.Apps.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.e2e.harness.Command;
import dev.weir.e2e.harness.ControlPlane;
import dev.weir.e2e.harness.GitRepo;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.harness.WeirProcess;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();

  private static final Map<String, Map<String, String>> BEFORE =
      Map.of(
          "one", Map.of("edited", "1", "moved", "1", "removed", "1"), "two", Map.of("still", "1"));
  private static final Map<String, Map<String, String>> AFTER =
      Map.of("one", Map.of("edited", "2", "added", "1"), "two", Map.of("still", "1", "moved", "1"));

  @AutoClose private final Gateway gateway = new Gateway(sandbox.plane());

  @Test
  void survivesBeingKilledAfterEveryWriteOfACommit() {
    WeirProcess weir = deployThroughGateway();
    Semaphore deaths = new Semaphore(0);
    gateway.beforeAnswer(request -> {
      if (request.isWrite() && request.uri().matches(".*/(configmaps|kustomizations)/.*")) {
        synchronized (deaths) {
          if (weir.process().isAlive()) {
            weir.kill();
            deaths.release();
          }
        }
      }
    });

    String revision = sandbox.repo().commit(Invariants.filesOf(AFTER));
    sandbox.object("GitRepository", "repo").requestReconcile();
    int count = 0;
    for (; !hasApplied(revision) && count < 12; count++) {
      Wait.until("the next write", deaths::tryAcquire);
      assertThat(trackedNames())
          .containsAll(
              sandbox.list("ConfigMap").stream()
                  .map(map -> map.at("/metadata/name").asText())
                  .toList());
      synchronized (deaths) {
        weir.process().restart();
      }
    }
    gateway.beforeAnswer(_ -> {});
    synchronized (deaths) {
      if (!weir.process().isAlive()) {
        weir.restart();
      }
    }

    assertThat(count).isGreaterThan(2);
    assertAfter(revision);
  }

  @Test
  void aThrottledWatchIsAskedForAgainAndIsNoError() {
    Set<String> throttled = ConcurrentHashMap.newKeySet();
    gateway.refuse(request ->
        request.isWatch() && throttled.add(request.uri().replaceFirst("\\?.*", "")) ? 429 : 0);

    WeirProcess weir = deployThroughGateway();

    assertThat(throttled).anyMatch(path -> path.endsWith("/kustomizations"));
    assertThat(weir.log()).doesNotContain("cannot watch");
  }

  @Test
  void convergesThroughThrottlingAndServerErrors() {
    deployThroughGateway();
    Random random = new Random(7);
    AtomicInteger refused = new AtomicInteger();
    gateway.refuse(_ ->
        random.nextInt(3) == 0 && refused.get() < 25
            ? List.of(429, 500, 503).get(refused.getAndIncrement() % 3)
            : 0);

    assertAfter(sandbox.push(Invariants.filesOf(AFTER)));

    assertThat(refused).hasValueGreaterThan(2);
    sparesAnObjectThatIsReplacedJustBeforeItsDelete();
  }

  private void sparesAnObjectThatIsReplacedJustBeforeItsDelete() {
    LiveObject added = sandbox.object("ConfigMap", "added");
    AtomicBoolean replaced = new AtomicBoolean();
    gateway.refuse(request -> {
      if (request.method().equals("DELETE") && !replaced.getAndSet(true)) {
        added.delete();
        sandbox.apply(configMap("added", "by hand"));
      }
      return 0;
    });

    String revision =
        sandbox.push(
            Invariants.filesOf(
                Map.of("one", Map.of("edited", "2"), "two", Map.of("still", "1", "moved", "1"))));

    sandbox.object("Kustomization", "one").awaitText("/status/lastAppliedRevision", revision);
    assertThat(replaced).isTrue();
    assertThat(added.text("/data/key")).isEqualTo("by hand");
  }

  @Test
  void healsWhatChangedWhileItsWatchesWereDroppedOrExpired() {
    deployThroughGateway();
    for (int code : List.of(500, 410)) {
      AtomicInteger refused = new AtomicInteger();
      gateway.refuse(request -> {
        boolean hit =
            request.uri().startsWith("/api/v1/configmaps")
                && (request.isWatch() || refused.get() > 0);
        refused.addAndGet(hit ? 1 : 0);
        return !hit ? 0 : request.isWatch() ? code : 503;
      });
      Wait.until(
          "the watch to fail",
          () -> {
            gateway.dropWatches();
            return refused.get() > 0;
          });
      sandbox.object("ConfigMap", "still").delete();
      sandbox.object("ConfigMap", "edited").patch("data: {key: drift}");

      gateway.refuse(_ -> 0);

      Invariants.awaitConverged(
          sandbox.kube(), sandbox.namespace(), BEFORE, sandbox.repo().revision());
    }
    assertAfter(sandbox.push(Invariants.filesOf(AFTER)));
  }

  @Test
  void prunesNothingWhileAWebhookFails() {
    deployThroughGateway();
    LiveObject webhook =
        sandbox.apply(
            """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: %1$s}
            webhooks:
            - name: down.example.com
              admissionReviewVersions: [v1]
              sideEffects: None
              clientConfig: {url: "%2$s"}
              namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]
            """
                .formatted(sandbox.namespace(), "https://127.0.0.1:" + Host.freePort()));
    Wait.until(
        "the webhook to be in force",
        () -> sandbox.kubectl("create", "configmap", "probe", "--dry-run=server").exit() != 0);

    String revision = sandbox.push(Invariants.filesOf(AFTER));

    assertThat(sandbox.object("Kustomization", "one").awaitFailure("ReconciliationFailed"))
        .contains("failed calling webhook");
    assertThat(sandbox.object("ConfigMap", "removed").exists()).isTrue();
    webhook.delete();
    assertAfter(revision);
  }

  @Test
  void keepsHealingWhileGitIsDownHangsOrTrickles() throws IOException {
    deployThroughGateway();
    LiveObject source = sandbox.object("GitRepository", "repo");
    CountDownLatch over = new CountDownLatch(1);
    HttpServer bad = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    bad.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    bad.createContext("/hangs", _ -> Host.io(() -> over.await(2, TimeUnit.MINUTES)));
    bad.createContext("/trickles", exchange -> trickle(exchange, over));
    bad.start();
    try {
      int port = bad.getAddress().getPort();
      for (String place : List.of(Host.freePort() + "/down", port + "/hangs", port + "/trickles")) {
        source.patch("spec: {timeout: 1s, url: 'http://127.0.0.1:%s'}".formatted(place));
        source.awaitFailure("GitOperationFailed");
        sandbox.object("ConfigMap", "still").delete();
        Invariants.awaitConverged(
            sandbox.kube(), sandbox.namespace(), BEFORE, sandbox.repo().revision());
      }
    } finally {
      over.countDown();
      bad.stop(0);
    }
    source.patch("spec: {timeout: 60s, url: '%s'}".formatted(sandbox.repo().url()));
    assertAfter(sandbox.push(Invariants.filesOf(AFTER)));
  }

  @Test
  void followsAForcePushToAnUnrelatedHistory() {
    deployThroughGateway();
    GitRepo other = sandbox.newRepo("other");
    String revision = other.commit(Invariants.filesOf(AFTER));

    other.git("push", "--force", sandbox.repo().folder().toString(), "main").ok();
    sandbox.object("GitRepository", "repo").requestReconcile();

    assertAfter(revision);
  }

  @Test
  void recoversFromAWipedDisk() {
    WeirProcess weir = deployThroughGateway();

    Command.run("find", weir.storage().toString(), "-mindepth", "1", "-delete").ok();
    sandbox.object("ConfigMap", "still").delete();
    sandbox.object("ConfigMap", "still").awaitExists();

    assertAfter(sandbox.push(Invariants.filesOf(AFTER)));
  }

  @Test
  void keepsTheLastRevisionWhileTheDiskIsFull() {
    WeirProcess weir = sandbox.startOwnWeir(gateway.environment(), "--max-retry-delay=2s");
    weir.kill();
    String disk = weir.storage().toString();
    assumeTrue(
        Command.run("mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk).exit() == 0,
        "needs the right to mount a small disk");
    try {
      weir.restart();
      deploy();
      String before = sandbox.repo().revision();
      assertThat(
              Command.run("dd", "if=/dev/zero", "of=" + disk + "/filler", "bs=4k", "count=1024")
                  .err())
          .contains("No space");

      String revision = sandbox.repo().commit(Invariants.filesOf(AFTER));
      assertThat(message(sandbox.object("GitRepository", "repo").reconcile(), "Ready"))
          .contains("No space");
      sandbox.object("ConfigMap", "still").delete();
      Invariants.awaitConverged(sandbox.kube(), sandbox.namespace(), BEFORE, before);

      Command.run("rm", disk + "/filler").ok();
      assertAfter(revision);
    } finally {
      Command.run("umount", "--lazy", disk);
    }
  }

  @Test
  void stopsOnLosingItsLeaseMidCommitAndFinishesOnGettingItBack() {
    WeirProcess weir =
        sandbox.startOwnWeir(
            gateway.environment(),
            "--enable-leader-election",
            "--leader-election-lease-duration=12s",
            "--leader-election-renew-deadline=10s",
            "--leader-election-retry-period=1s");
    deploy();
    gateway.refuse(request ->
        request.uri().contains("/leases")
                || (request.isWrite() && request.uri().contains("/configmaps/removed"))
            ? 503
            : 0);

    String revision = sandbox.push(Invariants.filesOf(AFTER));

    Wait.until("it to exit", () -> !weir.process().isAlive());
    gateway.refuse(_ -> 0);
    weir.restart();
    assertAfter(revision);
  }

  @Test
  void convergesAfterTheApiServerRestarts() {
    try (ControlPlane plane = new ControlPlane();
        WeirProcess weir = WeirProcess.start(plane, "--max-retry-delay=2s")) {
      GitRepo repo = sandbox.repo();
      String before = repo.commit(Invariants.filesOf(BEFORE));
      String ns = sandbox.namespace();
      plane.kube().createNamespace(ns);
      plane
          .kube()
          .apply(
              ns,
              "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: repo}, spec: {interval: 1s, url: '%s', ref: {branch: main}}}"
                  .formatted(repo.url()));
      BEFORE.keySet().forEach(owner -> plane.kube().apply(ns, child(sandbox, owner, owner)));
      Invariants.awaitConverged(plane.kube(), ns, BEFORE, before);

      plane.killApiServer();
      String revision = repo.commit(Invariants.filesOf(AFTER));
      plane.restartApiServer();
      plane.kube().object("ConfigMap", ns, "still").delete();

      Invariants.awaitConverged(plane.kube(), ns, AFTER, revision);
      Invariants.assertDeletedOnly(weir.requests(), ns, Set.of("removed"));
    }
  }

  private WeirProcess deployThroughGateway() {
    WeirProcess weir =
        sandbox.startOwnWeir(
            gateway.environment(), "--min-retry-delay=100ms", "--max-retry-delay=2s");
    deploy();
    return weir;
  }

  private void deploy() {
    String revision = sandbox.push(Invariants.filesOf(BEFORE));
    BEFORE.keySet().forEach(owner -> sandbox.kustomization(owner, "path: " + owner));
    Invariants.awaitConverged(sandbox.kube(), sandbox.namespace(), BEFORE, revision);
  }

  private void assertAfter(String revision) {
    Invariants.awaitConverged(sandbox.kube(), sandbox.namespace(), AFTER, revision);
    Invariants.assertDeletedOnly(gateway.requests(), sandbox.namespace(), Set.of("removed"));
  }

  private boolean hasApplied(String revision) {
    return sandbox.list("Kustomization").stream()
        .allMatch(each -> each.at("/status/lastAppliedRevision").asText().equals(revision));
  }

  private List<String> trackedNames() {
    return sandbox.list("Kustomization").stream()
        .flatMap(each -> inventory(each).stream())
        .map(id -> id.split("_", -1)[1])
        .toList();
  }

  private static void trickle(HttpExchange exchange, CountDownLatch over) throws IOException {
    exchange
        .getResponseHeaders()
        .set("Content-Type", "application/x-git-upload-pack-advertisement");
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write("001e# service=git-upload-pack\n0000fff0".getBytes(UTF_8));
    while (!Host.io(() -> over.await(100, TimeUnit.MILLISECONDS))) {
      exchange.getResponseBody().write('0');
      exchange.getResponseBody().flush();
    }
  }
}
