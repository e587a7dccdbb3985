package dev.weir.engines.release;

import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ReleaseManifest;
import dev.weir.engines.template.Effect;
import dev.weir.values.manifest.Manifest;
import java.util.List;
import java.util.Set;

/**
 * One revision of a release, before it is stored or applied.
 *
 * @param chart as Helm stores it, without the subcharts that are turned off
 * @param manifest the objects and the hooks, post-rendered
 * @param effects empty if the same request will always give the same result
 */
public record RenderedRelease(
    Chart chart,
    ReleaseManifest manifest,
    String notes,
    Set<Effect> effects,
    List<String> warnings) {

  /**
   * The objects without the hooks, in Helm's order. Their namespaces are as the chart wrote them.
   */
  public List<Manifest> objects() {
    return manifest.documents().stream()
        .flatMap(document -> Documents.objectsOf(document).stream())
        .toList();
  }

  public RenderedRelease with(ReleaseManifest other) {
    return new RenderedRelease(chart, other, notes, effects, warnings);
  }
}
