package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.template.Render;
import dev.weir.engines.template.TemplateFile;
import dev.weir.engines.template.TemplateSet;
import dev.weir.engines.template.value.GoMap;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.semver.Version;
import dev.weir.values.semver.VersionRange;
import dev.weir.values.tree.TreePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Renders charts. It keeps no state, so one serves every thread. */
public record ChartRenderer(Limits limits, RemoteSchemas remoteSchemas) {
  private static final String NOTES = "NOTES.txt";

  /**
   * The order of both parsing and running. The last definition of a name wins, so a parent
   * overrides its subcharts; and a template sees what those before it have set in shared maps.
   */
  private static final Comparator<String> DEEPEST_FIRST =
      Comparator.comparingInt(ChartRenderer::depth).thenComparing(TreePath.BYTE_ORDER).reversed();

  /** A template, and the "." that all templates of its chart share. */
  private record Source(TemplateFile template, String chartPath, GoMap dot) {}

  public Rendering render(Chart loaded, RenderRequest request) {
    MemoryMeter meter = MemoryMeter.current();
    Rendering rendering = meter.scratch(() -> run(loaded, request));
    meter.take(HeapSize.of(rendering.values()));
    rendering
        .files()
        .forEach((name, text) -> {
          meter.reading(name, text.length());
          meter.take(HeapSize.of(text));
        });
    return rendering;
  }

  private Rendering run(Chart loaded, RenderRequest request) {
    requireKubeVersion(loaded.metadata(), request.capabilities().kubeVersion());
    Chart chart = Subcharts.resolve(loaded, request.values());
    ObjectNode values = Defaults.NULL_DELETES.beneath(request.values(), chart);
    if (!request.skipSchemaValidation()) {
      requireValid(chart, values);
    }

    SortedMap<String, Source> sources = new TreeMap<>(DEEPEST_FIRST);
    collect(BuiltInObjects.of(chart, values, request), chart.name(), sources);
    TemplateSet templates =
        TemplateSet.of(sources.values().stream().map(Source::template).toList());
    Render render = new Render(templates, request.surroundings(), limits);

    SortedMap<String, String> files = new TreeMap<>(TreePath.BYTE_ORDER);
    for (Map.Entry<String, Source> entry : sources.entrySet()) {
      String name = entry.getKey();
      Source source = entry.getValue();
      if (!isPartial(name)) {
        source.dot().put("Template", BuiltInObjects.template(name, source.chartPath()));
        files.put(name, render.execute(name, source.dot()));
      }
    }
    String notes = files.getOrDefault(chart.name() + "/templates/" + NOTES, "");
    files.keySet().removeIf(name -> name.endsWith(NOTES));
    return new Rendering(
        chart,
        values,
        Collections.unmodifiableSortedMap(files),
        notes,
        render.effects(),
        BigNumbers.warnings(files, values));
  }

  private static void collect(
      BuiltInObjects.Scope scope, String path, Map<String, Source> sources) {
    for (BuiltInObjects.Scope child : scope.children()) {
      collect(child, path + "/charts/" + child.chart().name(), sources);
    }
    for (ChartFile file : scope.chart().templates()) {
      String name = path + "/" + file.name();
      if (isPartial(name) || !scope.chart().metadata().isLibrary()) {
        sources.put(name, new Source(file.asTemplate(name), path, scope.dot()));
      }
    }
  }

  static boolean isPartial(String path) {
    return path.startsWith("_", path.lastIndexOf('/') + 1);
  }

  private static int depth(String path) {
    int slashes = 0;
    for (int at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) {
      slashes++;
    }
    return slashes;
  }

  private static void requireKubeVersion(ChartMetadata chart, KubeVersion cluster) {
    if (!chart.kubeVersion().isEmpty()
        && !VersionRange.tryParse(chart.kubeVersion())
            .flatMap(range -> Version.lenient(cluster.compared()).map(range::contains))
            .orElse(false)) {
      throw new WeirException(
          "chart %s requires kubeVersion: %s which is incompatible with Kubernetes %s"
              .formatted(chart.name(), chart.kubeVersion(), cluster.version()));
    }
  }

  private void requireValid(Chart chart, ObjectNode values) {
    List<String> problems = new ArrayList<>();
    validate(chart, chart.name(), "", values, problems);
    if (!problems.isEmpty()) {
      throw new WeirException(
          "values don't meet the chart's schema:\n  " + String.join("\n  ", problems));
    }
  }

  private void validate(
      Chart chart, String path, String prefix, JsonNode values, List<String> problems) {
    chart
        .schema()
        .ifPresent(schema ->
            problems.addAll(
                schema.problems(
                    values, path + "/values.schema.json", prefix, remoteSchemas, limits)));
    for (Chart subchart : chart.subcharts()) {
      String name = subchart.name();
      validate(
          subchart, path + "/charts/" + name, prefix + "/" + name, values.path(name), problems);
    }
  }
}
