package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.template.DataUse;
import dev.weir.engines.template.ReadAnalysis;
import dev.weir.engines.template.TemplateFile;
import dev.weir.engines.template.value.Utf8;
import dev.weir.values.fault.WeirException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a chart may read of given values: by its templates, its subcharts', and by Helm itself. */
final class ValueReads {
  private final DataUse top;
  private final List<TemplateFile> parsed = new ArrayList<>();
  private final List<Chart> charts = new ArrayList<>();

  private ValueReads(JsonNode values) {
    top = new DataUse(values);
  }

  /** Subcharts that are switched off count too. */
  static DataUse of(Chart chart, JsonNode values) {
    ValueReads reads = new ValueReads(values);
    ReadAnalysis.Scope scope = reads.scope(chart, chart.name(), reads.top, true);
    ReadAnalysis.run(
        scope,
        reads.parsed,
        () -> Stream.concat(textsIn(values), reads.charts.stream().flatMap(ValueReads::textsOf)));
    return reads.top;
  }

  /** A subchart that is given no values is needed only for what it defines. */
  private ReadAnalysis.Scope scope(Chart chart, String path, DataUse values, boolean isGiven) {
    charts.add(chart);
    useWhole(values, "global");
    Stream.of("exports", "tags")
        .filter(key -> values.child(key) != null)
        .forEach(key -> useWhole(values, key));
    for (Dependency dependency : chart.metadata().dependencies()) {
      Stream.of(dependency.condition().split(",", -1))
          .filter(condition -> !condition.isBlank())
          .forEach(condition -> useWhole(values, condition.strip()));
      if (!dependency.tags().isEmpty()) {
        top.ask("tags");
      }
      // The parent may have left the subchart out, or a preview may not have had it.
      if (chart.subcharts().stream()
          .noneMatch(sub -> dependency.isMetBy(sub.metadata()) && !isEmpty(sub))) {
        useWhole(values, dependency.localName());
      }
    }
    Map<String, ReadAnalysis.Scope> subcharts = new HashMap<>();
    for (Chart subchart : Subcharts.underLocalNames(chart)) {
      DataUse own = values.ask(subchart.name());
      subcharts.put(
          subchart.name(),
          scope(
              subchart,
              path + "/charts/" + subchart.name(),
              own == null ? new DataUse(HelmValues.empty()) : own,
              own != null));
    }
    List<TemplateFile> files = new ArrayList<>();
    for (ChartFile file : chart.templates()) {
      boolean partial = ChartRenderer.isPartial(file.name());
      try {
        if (partial || (isGiven && !chart.metadata().isLibrary())) {
          parsed.add(file.asTemplate(path + "/" + file.name()));
          if (!partial) {
            files.add(parsed.getLast());
          }
        }
      } catch (WeirException _) {
        // The render says so, if it needs this file.
        top.useWhole();
      }
    }
    return new ReadAnalysis.Scope(values, files, subcharts);
  }

  private static boolean isEmpty(Chart chart) {
    return chart.templates().isEmpty() && chart.subcharts().isEmpty();
  }

  private static void useWhole(DataUse values, String path) {
    DataUse found = values;
    for (String key : path.split("\\.", -1)) {
      found = found.ask(key);
      if (found == null) {
        return;
      }
    }
    found.useWhole();
  }

  private static Stream<String> textsOf(Chart chart) {
    return Stream.concat(
        textsIn(chart.values()),
        chart.files().stream()
            .filter(file -> !file.name().startsWith("crds/") && !file.name().endsWith(".md"))
            .map(file -> Utf8.string(file.data())));
  }

  private static Stream<String> textsIn(JsonNode node) {
    return node.isTextual()
        ? Stream.of(node.textValue())
        : Stream.concat(
            node.propertyStream().map(Map.Entry::getKey),
            node.valueStream().flatMap(ValueReads::textsIn));
  }
}
