package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Decides which subcharts a release has, under which names, and what they give their parents. */
final class Subcharts {
  private Subcharts() {}

  /** The chart with aliases applied, disabled subcharts dropped and values imported. */
  static Chart resolve(Chart chart, ObjectNode releaseValues) {
    return withImports(enabledOnly(chart, releaseValues, ""));
  }

  /**
   * At every depth, tags and conditions are read from the values of the top chart.
   *
   * @param path where this chart's values are among those, ending in a dot
   */
  private static Chart enabledOnly(Chart chart, ObjectNode topValues, String path) {
    List<Dependency> declared = chart.metadata().dependencies();
    if (declared.isEmpty()) {
      return chart;
    }
    Chart all = chart.with(chart.metadata(), chart.values(), underLocalNames(chart));
    ObjectNode values = Defaults.NULL_DELETES.beneath(topValues, all);
    List<Dependency> enabled = new ArrayList<>();
    List<Chart> kept = new ArrayList<>(all.subcharts());
    for (Dependency dependency : declared) {
      if (isEnabled(dependency, values, path)) {
        enabled.add(dependency.inUse(dependency.importValues()));
      } else {
        kept.removeIf(subchart -> subchart.name().equals(dependency.localName()));
      }
    }
    kept.replaceAll(subchart -> enabledOnly(subchart, values, path + subchart.name() + "."));
    return chart.with(chart.metadata().withDependencies(enabled), chart.values(), kept);
  }

  /** Subcharts that no entry asks for, then one for each entry that is met. */
  static List<Chart> underLocalNames(Chart chart) {
    List<Chart> undeclared = new ArrayList<>(chart.subcharts());
    List<Chart> named = new ArrayList<>();
    for (Dependency dependency : chart.metadata().dependencies()) {
      List<Chart> matches =
          chart.subcharts().stream().filter(sub -> dependency.isMetBy(sub.metadata())).toList();
      undeclared.removeAll(matches);
      if (!matches.isEmpty()) {
        Chart match = matches.getFirst();
        named.add(
            match.with(
                match.metadata().withName(dependency.localName()),
                match.values(),
                match.subcharts()));
      }
    }
    undeclared.addAll(named);
    return undeclared;
  }

  /** The first condition that is a boolean decides; else any true tag, or no false one. */
  private static boolean isEnabled(Dependency dependency, ObjectNode values, String path) {
    for (String condition : dependency.condition().strip().split(",", -1)) {
      JsonNode value = HelmValues.at(values, path + condition);
      if (!condition.isEmpty() && value.isBoolean()) {
        return value.booleanValue();
      }
    }
    List<JsonNode> tags =
        dependency.tags().stream()
            .map(values.path("tags")::path)
            .filter(JsonNode::isBoolean)
            .toList();
    return tags.isEmpty() || tags.stream().anyMatch(JsonNode::booleanValue);
  }

  /** Imports see only defaults, never a release's values, and yield to the parent's own. */
  private static Chart withImports(Chart original) {
    List<Chart> subcharts = original.subcharts().stream().map(Subcharts::withImports).toList();
    Chart chart = original.with(original.metadata(), original.values(), subcharts);
    if (chart.metadata().dependencies().isEmpty()) {
      return chart;
    }
    ObjectNode values = Defaults.NULL_STAYS.beneath(HelmValues.empty(), chart);
    ObjectNode imported = HelmValues.empty();
    List<Dependency> dependencies = new ArrayList<>();
    for (Dependency dependency : chart.metadata().dependencies()) {
      List<JsonNode> imports = inLongForm(dependency.importValues());
      for (JsonNode entry : imports) {
        String child = dependency.name() + "." + entry.path("child").asText();
        if (HelmValues.at(values, child) instanceof ObjectNode table) {
          add(imported, nestedAt(entry.path("parent").asText(), table));
        }
      }
      dependencies.add(dependency.inUse(imports));
    }
    ObjectNode merged = imported.isEmpty() ? values : values.deepCopy();
    Defaults.NULL_STAYS.fill(merged, imported);
    return chart.with(chart.metadata().withDependencies(dependencies), merged, subcharts);
  }

  /**
   * Helm imports a map without copying it, so two imports to one place leave marks in the values of
   * both subcharts. A map that is imported twice is copied here, or it could come to hold itself.
   */
  private static void add(ObjectNode imported, ObjectNode more) {
    ObjectNode source =
        Collections.disjoint(mapsIn(imported), mapsIn(more)) ? more : more.deepCopy();
    spreadNulls(imported, source);
    Defaults.NULL_STAYS.fill(imported, source);
  }

  private static Set<JsonNode> mapsIn(JsonNode node) {
    Set<JsonNode> maps = Collections.newSetFromMap(new IdentityHashMap<>());
    if (node.isObject()) {
      maps.add(node);
      node.forEach(child -> maps.addAll(mapsIn(child)));
    }
    return maps;
  }

  private static void spreadNulls(JsonNode from, ObjectNode to) {
    for (Map.Entry<String, JsonNode> entry : from.properties()) {
      if (entry.getValue().isNull()) {
        to.putNull(entry.getKey());
      } else if (to.get(entry.getKey()) instanceof ObjectNode map) {
        spreadNulls(entry.getValue(), map);
      }
    }
  }

  private static List<JsonNode> inLongForm(List<JsonNode> imports) {
    List<JsonNode> entries = new ArrayList<>();
    for (JsonNode entry : imports) {
      if (entry.isTextual()) {
        entries.add(
            HelmValues.empty().put("child", "exports." + entry.asText()).put("parent", "."));
      } else if (entry.isObject()) {
        entries.add(
            HelmValues.empty()
                .put("child", entry.path("child").asText("<nil>"))
                .put("parent", entry.path("parent").asText("<nil>")));
      }
    }
    return entries;
  }

  private static ObjectNode nestedAt(String path, ObjectNode table) {
    ObjectNode nested = table;
    if (!path.equals(".")) {
      for (String key : List.of(path.split("\\.", -1)).reversed()) {
        nested = HelmValues.empty().set(key, nested);
      }
    }
    return nested;
  }
}
