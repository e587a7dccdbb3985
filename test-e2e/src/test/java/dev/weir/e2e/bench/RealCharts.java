package dev.weir.e2e.bench;

import static dev.weir.e2e.harness.Host.io;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Charts;
import dev.weir.e2e.harness.Host;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * A HelmRelease for each chart in the folder that {@code CHARTS} names, on a cluster with many
 * CRDs: installed on its default values, and then upgraded by a change of values. No pod can run,
 * so hooks and waits are off.
 */
final class RealCharts {
  private static final int CRDS = 150;
  private static final int GROUPS = 50;
  private static final String FOLDER = System.getenv().getOrDefault("CHARTS", "");

  private RealCharts() {}

  /** Packing takes seconds, so all trials share the result. */
  private static final class Repository {
    static final Path PACKED = pack(Path.of(FOLDER));
  }

  static void run(Arena arena) {
    if (FOLDER.isEmpty() || !Files.isDirectory(Path.of(FOLDER))) {
      System.err.println("The scenario 'charts' is skipped: CHARTS names no folder of charts");
      return;
    }
    Kube kube = arena.kube();
    List<String> charts = namesIn(Repository.PACKED);
    List<ObjectNode> crds = IntStream.range(0, CRDS).mapToObj(RealCharts::crd).toList();
    Bulk.apply(kube, crds);
    charts.forEach(kube::createNamespace);
    for (ObjectNode crd : crds) {
      kube.object("CustomResourceDefinition", "", crd.at("/metadata/name").asText())
          .awaitCondition("Established", "True");
    }
    try (Site site = new Site(Site.serving(Repository.PACKED))) {
      Releases.declareRepository(kube, site);
      release(arena, charts, "install", 1);
      release(arena, charts, "upgrade", 2);
    }
  }

  private static void release(Arena arena, List<String> charts, String action, int revision) {
    List<ObjectNode> releases = charts.stream().map(name -> helmRelease(name, revision)).toList();
    arena.record(
        "%d real charts, %s".formatted(charts.size(), action),
        arena.measure(() -> Releases.deploy(arena.kube(), releases, revision)));
    charts.forEach(name -> verify(arena.kube(), name, revision));
  }

  /** Helm gives every chart a value {@code global}, so even a strict schema allows it. */
  private static ObjectNode helmRelease(String chart, int revision) {
    return Json.documents(
            """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: %1$s}
            spec:
              interval: 1h
              releaseName: %1$s
              targetNamespace: %1$s
              storageNamespace: %1$s
              chart: {spec: {chart: %1$s, version: ">=0.0.0-0", sourceRef: {kind: HelmRepository, name: charts}}}
              install: {disableWait: true, disableHooks: true}
              upgrade: {disableWait: true, disableHooks: true}
              values: {global: {benchmarkRevision: %2$d}}
            """
                .formatted(chart, revision))
        .getFirst();
  }

  /** The revision is stored as deployed, and each object of its manifest is the release's. */
  private static void verify(Kube kube, String chart, int revision) {
    String data =
        kube.object("Secret", chart, "sh.helm.release.v1.%s.v%d".formatted(chart, revision))
            .text("/data/release");
    byte[] zipped = Base64.getDecoder().decode(Base64.getDecoder().decode(data));
    byte[] json = io(() -> new GZIPInputStream(new ByteArrayInputStream(zipped)).readAllBytes());
    JsonNode release = Json.parse(new String(json, UTF_8));
    assertThat(release.at("/info/status").asText()).as(chart).isEqualTo("deployed");
    assertThat(release.at("/config/global/benchmarkRevision").asInt()).isEqualTo(revision);
    for (ObjectNode object : Json.documents(release.path("manifest").asText())) {
      LiveObject live =
          kube.object(
              object.path("apiVersion").asText() + "/" + object.path("kind").asText(),
              object.at("/metadata/namespace").asText(chart),
              object.at("/metadata/name").asText());
      assertThat(live.text("/metadata/annotations/meta.helm.sh~1release-name"))
          .as("the release of %s", live)
          .isEqualTo(chart);
    }
  }

  private static ObjectNode crd(int number) {
    return Json.documents(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: things%1$d.group%2$d.example.com}
            spec:
              group: group%2$d.example.com
              scope: Namespaced
              names: {kind: Thing%1$d, plural: things%1$d}
              versions:
                - name: v1
                  served: true
                  storage: true
                  schema:
                    openAPIV3Schema:
                      type: object
                      properties: {spec: {type: object, properties: {size: {type: integer}}}}
            """
                .formatted(number, number % GROUPS))
        .getFirst();
  }

  private static Path pack(Path folder) {
    Path packed = Host.folder("charts");
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        if (Files.exists(entry.resolve("Chart.yaml"))) {
          Charts.pack(entry, packed);
        } else if (entry.toString().endsWith(".tgz")) {
          Files.copy(entry, packed.resolve(entry.getFileName()));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Charts.helm("repo", "index", packed.toString()).ok();
    return packed;
  }

  private static List<String> namesIn(Path repository) {
    JsonNode index = Json.yaml(io(() -> Files.readString(repository.resolve("index.yaml"))));
    List<String> names = index.path("entries").propertyStream().map(Map.Entry::getKey).toList();
    assertThat(names).as("the charts in %s", FOLDER).isNotEmpty();
    return names;
  }
}
