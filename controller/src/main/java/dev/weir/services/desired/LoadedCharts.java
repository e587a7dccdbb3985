package dev.weir.services.desired;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.source.Artifact;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.services.artifact.Artifacts;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Tree;

/** Loads charts from artifacts. Releases of one chart share it, parsed templates and all. */
public final class LoadedCharts {
  private final Artifacts artifacts;
  private final Limits limits;
  private final MemoryBudget memory;

  /** By tree, so that a chart is shared by just those who may read it, and goes with its tree. */
  private final Cache<Tree, Chart> loaded = Caffeine.newBuilder().weakKeys().softValues().build();

  public LoadedCharts(Artifacts artifacts, Limits limits, MemoryBudget memory) {
    this.memory = memory;
    this.artifacts = artifacts;
    this.limits = limits;
  }

  public Chart load(Artifact artifact) {
    Tree files = artifacts.open(artifact);
    Chart chart =
        memory.admitShared(
            "the chart " + artifact.path(),
            () ->
                loaded.get(files, tree -> ChartLoader.fromArtifact(tree, artifact.path(), limits)),
            Chart::heapSize);
    // The chart has the very bytes of the files.
    memory.hold(Artifacts.subjectOf(artifact), 0);
    return chart;
  }
}
