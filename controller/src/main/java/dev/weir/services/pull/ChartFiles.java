package dev.weir.services.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.BrokenLink;
import dev.weir.values.tree.MemoryTree;
import dev.weir.values.tree.Tarballs;
import dev.weir.values.tree.Tree;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.YamlWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files of a chart that is being packaged, and the chart that they were at first. */
final class ChartFiles {
  private final Chart chart;
  private final Map<String, Blob> files = new HashMap<>();

  private ChartFiles(Chart chart) {
    this.chart = chart;
  }

  /** A chart's folder or its {@code .tgz}. */
  static ChartFiles at(Tree tree, String path, Limits limits) {
    Optional<Blob> archive = tree.file(path);
    if (archive.isPresent()) {
      return ofArchive(archive.get().bytes(), path, limits);
    }
    if (!tree.isDirectory(path)) {
      BrokenLink.refuseOnTheWayTo(tree, path);
      throw new WeirException("no chart at \"%s\" in the source".formatted(path));
    }
    ChartFiles result = new ChartFiles(ChartLoader.fromFolder(tree, path, limits));
    result.files.putAll(ChartLoader.filesOf(tree, path, limits));
    return result;
  }

  static ChartFiles ofArchive(byte[] archive, String name, Limits limits) {
    // Loading comes first, since it applies the limits of charts.
    ChartFiles result = new ChartFiles(ChartLoader.fromArchive(archive, name, limits));
    Tree tree = Tarballs.read(archive, limits, name);
    for (Tree.Entry folder : tree.list("").orElse(List.of())) {
      result.files.putAll(tree.filesUnder(folder.name()));
    }
    return result;
  }

  Chart chart() {
    return chart;
  }

  Tree tree() {
    return new MemoryTree(files);
  }

  void setVersion(String version) {
    put(
        "Chart.yaml",
        YamlWriter.STANDARD.write(chart.withVersion(version).metadata().toJson()).getBytes(UTF_8));
  }

  void put(String name, byte[] content) {
    files.put(name, Blob.of(content));
  }

  void addSubchart(ChartFiles subchart) {
    String folder = "charts/" + subchart.chart.name() + "-" + subchart.chart.metadata().version();
    // Only a broken link can stand there, or the subchart would not have been missing.
    files.remove(folder);
    subchart.files.forEach((name, blob) -> files.put(TreePath.join(folder, name), blob));
  }

  byte[] pack(Limits limits) {
    limits.check(
        Limit.CHART_BYTES, files.values().stream().mapToLong(Blob::size).sum(), chart.name());
    Map<String, Blob> inFolder = new HashMap<>();
    files.forEach((name, blob) -> inFolder.put(TreePath.join(chart.name(), name), blob));
    return Tarballs.write(new MemoryTree(inFolder));
  }
}
