package dev.weir.engines.release;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartRenderer;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.chart.RenderRequest;
import dev.weir.engines.chart.Rendering;
import dev.weir.values.fault.Limits;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Renders a HelmRelease's chart and post-renders the result. One serves every thread. */
public final class ReleaseRenderer {
  private final ChartRenderer charts;
  private final Limits limits;
  private final String defaultStrategy;

  /**
   * Takes the limits of the chart renderer.
   *
   * @param helm3Defaults whether hooks are post-rendered only where a spec asks for it
   */
  public ReleaseRenderer(ChartRenderer charts, boolean helm3Defaults) {
    this.charts = charts;
    this.limits = charts.limits();
    this.defaultStrategy = helm3Defaults ? "nohooks" : "combined";
  }

  /** For a release that has no objects yet, or where only their names matter. */
  public RenderedRelease render(HelmRelease object, Chart chart, RenderRequest request) {
    return render(object, chart, request, ReleasedObjects.NONE);
  }

  public RenderedRelease render(
      HelmRelease object, Chart chart, RenderRequest request, ReleasedObjects released) {
    Rendering rendering = charts.render(chart, request);
    PostRendering post =
        new PostRendering(object, new FinalNewlines(rendering.chart(), released, limits), limits);
    String strategy =
        Objects.requireNonNullElse(object.spec().postRenderStrategy(), defaultStrategy);
    MemoryMeter meter = MemoryMeter.current();
    long text = rendering.files().values().stream().mapToLong(HeapSize::of).sum();
    // Post-rendering writes the objects out and joins them, and splitting cuts that text up again.
    meter.take(3 * text);
    Map<String, String> files = meter.scratch(() -> post.apply(rendering.files(), strategy));
    ReleaseManifest manifest = ReleaseManifest.split(files, limits);
    manifest.refuseCiphertext();
    return new RenderedRelease(
        rendering.chart(),
        manifest,
        rendering.notes(),
        rendering.effects(),
        Stream.of(rendering.warnings(), post.warnings(), manifest.warnings())
            .flatMap(List::stream)
            .toList());
  }

  /** The CRDs under {@code crds/}, with the origin labels. Other kinds there are ignored. */
  public List<Manifest> crds(HelmRelease object, Chart chart, ObjectNode values) {
    Map<ObjectId, Manifest> byId = new LinkedHashMap<>();
    for (Chart.CrdFile file : chart.crds(values)) {
      for (Manifest crd : Documents.objectsOf(file.text(), file.source(), limits)) {
        if (crd.id().isCrd()) {
          PostRendering.putOriginLabels(crd.body(), object);
          byId.put(crd.id().inNamespace(""), crd);
        }
      }
    }
    return List.copyOf(byId.values());
  }

  /** What a cluster can do once it has these CRDs too. */
  public static Capabilities withCrds(Capabilities cluster, List<Manifest> crds) {
    Set<String> added = new LinkedHashSet<>();
    for (Manifest crd : crds) {
      JsonNode spec = crd.body().path("spec");
      for (JsonNode version : spec.path("versions")) {
        if (version.path("served").asBoolean()) {
          String apiVersion = spec.path("group").asText() + "/" + version.path("name").asText();
          added.add(apiVersion);
          added.add(apiVersion + "/" + spec.at("/names/kind").asText());
        }
      }
    }
    added.removeIf(cluster.apiVersions()::contains);
    return cluster.plus(List.copyOf(added));
  }
}
