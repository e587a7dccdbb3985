package dev.weir.engines.kpt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engines.template.Surroundings;
import dev.weir.values.fault.Limits;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.TreePath;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Renders kpt packages.
 *
 * @param allowUnsetSetters whether a field whose setter nothing gives keeps its value, as in kpt
 */
public record Kpt(
    Outside outside, Limits limits, boolean allowUnsetSetters, Consumer<String> warnings) {
  public static final String KPTFILE = "Kptfile";

  /**
   * Runs the pipeline of a package.
   *
   * @param name the package's folder, for messages
   * @param surroundings give the charts their random values and the time
   */
  public RenderedPackage render(Map<String, Blob> files, String name, Surroundings surroundings) {
    PackageFiles contents = new PackageFiles(files, name, this);
    return new RenderedPackage(contents, new Pipeline(contents, this, surroundings).run());
  }

  /** Whether a file is a Kptfile whose pipeline may render a chart. */
  public static boolean rendersChart(String path, Blob file) {
    return TreePath.name(path).equals(KPTFILE)
        && new String(file.bytes(), UTF_8).contains("render-helm-chart");
  }
}
