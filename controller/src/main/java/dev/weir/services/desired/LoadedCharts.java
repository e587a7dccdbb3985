package dev.weir.services.desired;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.source.Artifact;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.services.artifact.Artifacts;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Tree;

/** Loads charts from artifacts. Releases of one chart share it, parsed templates and all. */
public final class LoadedCharts {
  private final Artifacts artifacts;
  private final Limits limits;

  /** By tree, so that a chart is shared by just those who may read it, and goes with its tree. */
  private final Cache<Tree, Chart> loaded = Caffeine.newBuilder().weakKeys().softValues().build();

  public LoadedCharts(Artifacts artifacts, Limits limits) {
    this.artifacts = artifacts;
    this.limits = limits;
  }

  public Chart load(Artifact artifact) {
    return loaded.get(
        artifacts.open(artifact),
        tree ->
            tree.file("Chart.yaml").isPresent()
                ? ChartLoader.fromFolder(tree, "", limits)
                : ChartLoader.fromUnpacked(tree, artifact.path(), limits));
  }
}
