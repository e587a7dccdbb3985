package dev.weir.e2e.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import dev.weir.e2e.harness.WeirProcess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The heap is small, so that small inputs are large for it: one build may take 39 MiB. */
class MemoryTest {
  private static final String HEAP =
      "-Xmx140m -XX:+ExitOnOutOfMemoryError -XX:ActiveProcessorCount=8";
  private static final String CHART_YAML = "{apiVersion: v2, name: app, version: 1.0.0}";

  /** It is built and planned, but spares the API server. */
  private static final String SKIPPED =
      """
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: rows-%d
        annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}
      rows:
      """;

  @AutoClose private final Sandbox sandbox = new Sandbox();

  @Test
  void buildsInTurnWhatFitsRefusesTheRestByNameAndKeepsSyncing() {
    WeirProcess weir = sandbox.startOwnWeir(Map.of("WEIR_JAVA_OPTS", HEAP));
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < 10; i++) {
      files.put("large/" + i + ".yaml", SKIPPED.formatted(i) + rows(1200));
    }
    files.put("huge/export.yaml", SKIPPED.formatted(0) + rows(120_000));
    files.put("generator/big.txt", "a line of a dashboard\n".repeat(200_000));
    files.put(
        "generator/kustomization.yaml",
        "configMapGenerator:\n" + times(40, i -> "- {name: g" + i + ", files: [big.txt]}\n"));
    files.put("small/a.yaml", configMap("a"));
    files.put("small/b.yaml", configMap("b"));
    sandbox.push(files);

    List<LiveObject> large = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      large.add(sandbox.kustomization("large-" + i, "path: ./large"));
    }
    LiveObject huge = sandbox.kustomization("huge", "path: ./huge");
    LiveObject generator = sandbox.kustomization("generator", "path: ./generator");
    sandbox.kustomization("small", "path: ./small").awaitReady();

    // This prune must know what all the others want.
    sandbox.push(Map.of(), "small/b.yaml");
    sandbox.object("ConfigMap", "b").awaitGone();
    large.forEach(LiveObject::awaitReady);
    awaitRefusal(huge, "the build of Kustomization/", "huge/export.yaml");
    awaitRefusal(generator, "the build of Kustomization/", "generator/big.txt");
    assertThat(sandbox.object("ConfigMap", "a").exists()).isTrue();
    assertThat(weir.log()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void rendersInTurnWhatFitsRefusesTheRestByNameAndKeepsReleasing() {
    WeirProcess weir = sandbox.startOwnWeir(Map.of("WEIR_JAVA_OPTS", HEAP));
    String hoard =
        "{{ $all := dict }}{{ range $i := until %d }}{{ $_ := set $all (print $i) (repeat 1000000 \"x\") }}{{ end }}";
    Map<String, String> files = new HashMap<>();
    Map.of(
            "large",
            hoard.formatted(25) + configMap("'{{ .Release.Name }}'"),
            "hoard",
            hoard.formatted(400),
            "loop",
            "{{ range until 60000 }}{{ repeat 1000 \"#\" }}\n{{ end }}",
            "objects",
            "{{ range $i := until 200000 }}\n---\n" + configMap("'c{{ $i }}'") + "{{ end }}",
            "crds",
            "",
            "values",
            "",
            "small",
            configMap("small"))
        .forEach((name, template) -> {
          files.put(name + "/Chart.yaml", CHART_YAML);
          files.put(name + "/templates/all.yaml", template);
        });
    files.put("values/values.yaml", "rows:\n" + rows(100_000));
    for (int i = 0; i < 10; i++) {
      files.put("crds/crds/" + i + ".yaml", SKIPPED.formatted(i) + rows(12_000));
    }
    sandbox.push(files);

    List<LiveObject> large =
        IntStream.range(0, 8).mapToObj(i -> release("large-" + i, "large")).toList();
    List<LiveObject> rendered =
        List.of(release("hoard", "hoard"), release("loop", "loop"), release("objects", "objects"));
    LiveObject crds = release("crds", "crds");
    LiveObject values = release("values", "values");

    release("small", "small").awaitReady();
    large.forEach(LiveObject::awaitReady);
    rendered.forEach(release -> awaitRefusal(release, "the render of HelmRelease/", ""));
    awaitRefusal(crds, "the CRDs of HelmRelease/", "app/crds/");
    awaitRefusal(values, "reading HelmChart/", "values/values.yaml");
    assertThat(weir.log()).doesNotContain("OutOfMemoryError");
  }

  @Test
  void keepsWhatMovesIntoABaseThatARefusedBuildNeverReached() {
    sandbox.startOwnWeir(Map.of("WEIR_JAVA_OPTS", HEAP));
    sandbox.push(
        Map.of(
            "old/stays.yaml", configMap("stays"),
            "old/moves.yaml", configMap("moves"),
            "old/goes.yaml", configMap("goes"),
            "new/own.yaml", configMap("own")));
    LiveObject old = sandbox.kustomization("old", "path: ./old");
    LiveObject successor = sandbox.kustomization("new", "path: ./new");
    List.of(old, successor).forEach(LiveObject::awaitReady);

    sandbox.push(
        Map.of(
            "new/kustomization.yaml",
            "resources: [own.yaml, export.yaml, ../base]",
            "new/export.yaml",
            SKIPPED.formatted(0) + rows(120_000),
            "base/kustomization.yaml",
            "resources: [moves.yaml]",
            "base/moves.yaml",
            configMap("moves")),
        "old/moves.yaml",
        "old/goes.yaml");
    awaitRefusal(successor, "the build of Kustomization/", "new/export.yaml");
    sandbox.object("ConfigMap", "goes").awaitGone();
    old.reconcile();
    assertThat(sandbox.object("ConfigMap", "moves").exists()).isTrue();
  }

  @Test
  void appliesNothingForAnObjectThatIsSuspendedWhileItWaitsForMemory() {
    WeirProcess weir = sandbox.startOwnWeir(Map.of("WEIR_JAVA_OPTS", HEAP));
    Map<String, String> files = new HashMap<>(Map.of("late/late.yaml", configMap("late")));
    for (int i = 0; i < 13; i++) {
      String large = SKIPPED.formatted(i) + "- " + "x".repeat(500_000);
      files.put("holder/" + i + ".yaml", large);
      files.put("late/" + i + ".yaml", large);
    }
    sandbox.push(files);
    String gate =
        "{apiVersion: v1, kind: ConfigMap, name: gate, namespace: " + sandbox.namespace() + "}";
    List<LiveObject> holders = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      holders.add(
          sandbox.kustomization(
              "holder-" + i, "{path: ./holder, timeout: 10m, healthChecks: [" + gate + "]}"));
      holders.getLast().awaitCondition("Healthy", "Unknown");
    }
    LiveObject late = sandbox.kustomization("late", "path: ./late");
    late.await("wait for memory", _ -> weir.metrics().contains("\nweir_memory_waiting_runs 1"));

    late.patch("spec: {suspend: true}");
    late.reconcile();
    sandbox.apply(configMap("gate"));
    holders.forEach(LiveObject::awaitReady);
    assertThat(sandbox.object("ConfigMap", "late").exists()).isFalse();

    late.patch("spec: {suspend: false}");
    sandbox.object("ConfigMap", "late").awaitExists();
  }

  @Test
  void fetchesRepositoriesWhoseLargeFilesAreDeltas() {
    WeirProcess weir = sandbox.startOwnWeir(Map.of("WEIR_JAVA_OPTS", HEAP), "--concurrent=8");
    String dump = "a line of a dump\n".repeat(800_000);
    sandbox.repo().commit(Map.of("monday.sql", dump + "1", "tuesday.sql", dump + "2"));
    sandbox.repo().git("gc", "--quiet").ok();
    // Each login has a clone of its own.
    List<LiveObject> sources =
        IntStream.range(0, 8)
            .mapToObj(i ->
                sandbox.apply(
                    """
                    apiVersion: source.toolkit.fluxcd.io/v1
                    kind: GitRepository
                    metadata: {name: dumps-%d}
                    spec: {interval: 1h, timeout: 5m, url: '%s', ref: {branch: main}}
                    """
                        .formatted(i, sandbox.repo().url().replace("://", "://user" + i + ":x@"))))
            .toList();
    sources.forEach(LiveObject::awaitReady);
    assertThat(weir.log()).doesNotContain("OutOfMemoryError");
  }

  private LiveObject release(String name, String folder) {
    return sandbox.apply(
        """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: %s}
        spec: {interval: 1h, chart: {metadata: {labels: {%s: %s}}, spec: {chart: ./%s, sourceRef: {kind: GitRepository, name: repo}}}}
        """
            .formatted(name, Sandbox.SHARD_LABEL, sandbox.namespace(), folder));
  }

  private void awaitRefusal(LiveObject object, String subject, String file) {
    List<String> parts =
        List.of(
            subject + sandbox.namespace() + "/",
            object.name() + " needs more than",
            file,
            "resources.limits.memory");
    object.await(
        "a refusal with " + parts,
        state ->
            LiveObject.has(state, "Ready", "False")
                && parts.stream()
                    .allMatch(
                        LiveObject.condition(state, "Ready").path("message").asText()::contains));
  }

  private static String rows(int count) {
    return times(count, i -> "- id: " + i + "\n  lat: 1.5\n  lon: 2.5\n  tags: [a, b]\n");
  }

  private static String times(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(joining());
  }

  private static String configMap(String name) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + " } }\n";
  }
}
