package dev.weir.e2e.faults;

import static dev.weir.e2e.kustomization.Apps.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.ApiRequest;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.Wait;
import dev.weir.e2e.kustomization.Apps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** API servers that behave as hosted and busy ones do. */
class ApiServerTest {
  @AutoClose private final Sandbox sandbox = new Sandbox();
  @AutoClose private final Gateway gateway = new Gateway(sandbox.plane());

  @ParameterizedTest
  @CsvSource({"1758196452, .*", "9999999999999999, .*", "rev-, .*/(configmaps|deployments).*"})
  void followsObjectsWhateverTheirVersionsLookLike(String prefix, String paths) {
    gateway.respell(new VersionSpelling(prefix, paths));
    sandbox.startOwnWeir(gateway.environment());
    sandbox.push(Map.of("a.yaml", configMap("a", "git"), "web.yaml", Apps.deployment("web", "")));
    LiveObject app = sandbox.kustomization("app", "{wait: true, interval: 1s, timeout: 1h}");

    Apps.rollOut(sandbox.object("Deployment", "web"));
    app.awaitReady();
    sandbox.object("ConfigMap", "a").patch("data: {key: drift}");
    sandbox.object("ConfigMap", "a").awaitText("/data/key", "git");

    Wait.until(
        "runs that send no request",
        () -> {
          int mark = sandbox.requests().size();
          Apps.awaitMoreRuns(sandbox, "app", 2);
          return sandbox.requestsSince(mark).isEmpty();
        });
  }

  @ParameterizedTest
  @CsvSource({
    "503, shutting down, true",
    "500, 'etcdserver: leader changed', false",
    "502, bad gateway, false"
  })
  void aReleaseGetsPastOneFaultOfEachWrite(int code, String message, boolean saysRetryAfter) {
    Set<String> failed = ConcurrentHashMap.newKeySet();
    gateway.failAfterwards(request ->
        Optional.of(new Gateway.Fault(code, message, saysRetryAfter))
            .filter(_ -> request.isWrite() && failed.add(request.method() + request.uri())));
    sandbox.startOwnWeir(gateway.environment());
    sandbox.push(
        Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: app, version: 1.0.0}",
            "chart/templates/a.yaml",
            configMap("a", "chart"),
            "chart/templates/hook.yaml",
            "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: hook-, annotations: {helm.sh/hook: pre-install}}}"));

    LiveObject release =
        sandbox.apply(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: app}
            spec:
              interval: 1h
              chart:
                metadata: {labels: {%s: %s}}
                spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: repo}}
            """
                .formatted(Sandbox.SHARD_LABEL, sandbox.namespace()));

    assertThat(release.awaitReady().at("/status/history").findValuesAsText("status"))
        .containsExactly("deployed");
    assertThat(release.events()).noneMatch(event -> event.path("type").asText().equals("Warning"));
    assertThat(sandbox.list("ConfigMap")).as("the chart's and one hook").hasSize(2);
    assertThat(failed).anyMatch(request -> request.matches("POST.*/secrets.*"));
  }

  @Test
  void aWatchThatEndsAtOnceIsAskedForEverLessOftenAndItsListsHeal() {
    List<Long> asked = new CopyOnWriteArrayList<>();
    gateway.failAfterwards(request ->
        Optional.of(new Gateway.Fault(200, "", false))
            .filter(_ ->
                request.isWatch()
                    && request.isFor("/api/v1/configmaps")
                    && asked.add(System.nanoTime())));
    sandbox.startOwnWeir(gateway.environment());
    sandbox.push(Map.of("a.yaml", configMap("a", "git")));
    sandbox.kustomization("app", "").awaitReady();

    sandbox.object("ConfigMap", "a").patch("data: {key: drift}");

    sandbox.object("ConfigMap", "a").awaitText("/data/key", "git");
    Wait.until("five watches", () -> asked.size() >= 5);
    assertThat(asked.get(4) - asked.get(3))
        .as("nanoseconds between two")
        .isGreaterThan(900_000_000);
  }

  @Test
  void aFailingOwnerRecoversWhileItsOwnKindCannotBeWatched() {
    gateway.refuse(request -> request.isWatch() && request.isFor("/kustomizations") ? 500 : 0);
    sandbox.startOwnWeir(gateway.environment());
    sandbox.push(Map.of("a.yaml", configMap("<a&b>", "git")));
    LiveObject app = sandbox.kustomization("app", "");
    assertThat(app.awaitFailure("ReconciliationFailed")).contains("<a&b>");

    Apps.awaitApplied(app, sandbox.push(Map.of("a.yaml", configMap("a", "git"))));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void threadsDoNotGrowWithWatches() throws Exception {
    long pid =
        sandbox
            .startOwnWeir(Map.of("WEIR_JAVA_OPTS", "-XX:ActiveProcessorCount=2"))
            .process()
            .pid();
    sandbox.push(Map.of("a.yaml", configMap("a", "${VALUE:=default}")));

    List<LiveObject> apps = IntStream.range(0, 50).mapToObj(this::teamWithOwnInputs).toList();

    apps.forEach(LiveObject::awaitReady);
    try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
      assertThat(threads.count()).as("threads beside 100 watches").isLessThan(80);
    }
    beyondSomeNamespacesOneWatchServesAll();
  }

  private void beyondSomeNamespacesOneWatchServesAll() {
    IntStream.range(50, 70)
        .mapToObj(this::teamWithOwnInputs)
        .toList()
        .forEach(LiveObject::awaitReady);

    for (String team : List.of(sandbox.namespace() + "-0", sandbox.namespace() + "-69")) {
      sandbox
          .kube()
          .apply(
              team,
              "{apiVersion: v1, kind: Secret, metadata: {name: in}, stringData: {VALUE: given}}");
      sandbox.kube().object("ConfigMap", team, "a").awaitText("/data/key", "given");
    }
    assertThat(
            sandbox.weir().requests().stream()
                .filter(request ->
                    request.verb().equals("list") && request.resource().equals("secrets"))
                .map(ApiRequest::namespace)
                .distinct())
        .contains("")
        .hasSizeLessThan(70);
  }

  private LiveObject teamWithOwnInputs(int number) {
    String team = sandbox.namespace() + "-" + number;
    sandbox.kube().createNamespace(team);
    return sandbox.apply(
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: app, namespace: %1$s}
        spec:
          interval: 1h
          prune: true
          targetNamespace: %1$s
          sourceRef: {kind: GitRepository, name: repo, namespace: %2$s}
          postBuild:
            substituteFrom: [{kind: Secret, name: in, optional: true}, {kind: ConfigMap, name: in, optional: true}]
        """
            .formatted(team, sandbox.namespace()));
  }
}
