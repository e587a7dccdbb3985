package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.memory.HeapSize;
import dev.weir.values.memory.MemoryMeter;
import java.util.Map;

/** Puts the defaults of a chart and its subcharts beneath given values, and hands globals down. */
enum Defaults {
  /** For rendering: a given null deletes the default, and a null default is no default. */
  NULL_DELETES,

  /** For a step on the way, after which a null must still be able to delete. */
  NULL_STAYS;

  private static final String GLOBAL = "global";

  /** A new tree that shares nothing with the chart or the given values. */
  ObjectNode beneath(ObjectNode given, Chart chart) {
    ObjectNode values = given.deepCopy();
    addChart(values, chart, "");
    return values;
  }

  private void addChart(ObjectNode values, Chart chart, String path) {
    // The copy, and the same again as the templates' own maps.
    MemoryMeter.current().take(2 * HeapSize.of(chart.values()));
    for (Map.Entry<String, JsonNode> entry : chart.values().properties()) {
      addTopLevel(values, entry.getKey(), entry.getValue(), chart);
    }
    for (Chart subchart : chart.subcharts()) {
      String name = subchart.name();
      if (!((values.has(name) ? values.get(name) : values.putObject(name))
          instanceof ObjectNode own)) {
        throw new WeirException(
            "values: " + path + name + " must be a map, since it configures a subchart");
      }
      handDownGlobals(values, own);
      addChart(own, subchart, path + name + ".");
    }
  }

  private void addTopLevel(ObjectNode values, String key, JsonNode fallback, Chart chart) {
    JsonNode given = values.get(key);
    if (given == null) {
      if (this == NULL_STAYS || !fallback.isNull()) {
        values.set(key, copyOf(fallback));
      }
    } else if (given.isNull()) {
      if (this == NULL_DELETES) {
        values.remove(key);
      }
    } else if (given instanceof ObjectNode map && fallback.isObject()) {
      // A null meant for a subchart has yet to meet that subchart's own default.
      boolean forSubchart = chart.subcharts().stream().anyMatch(sub -> sub.name().equals(key));
      Defaults rule = forSubchart ? NULL_STAYS : this;
      rule.fill(map, rule.copyOf(fallback));
    }
  }

  /** Adds to {@code values} what only {@code defaults} has, at any depth, without copying it. */
  void fill(ObjectNode values, JsonNode defaults) {
    for (Map.Entry<String, JsonNode> entry : defaults.properties()) {
      JsonNode given = values.get(entry.getKey());
      if (given == null) {
        values.set(entry.getKey(), entry.getValue());
      } else if (given.isNull() && this == NULL_DELETES) {
        values.remove(entry.getKey());
      } else if (given instanceof ObjectNode map) {
        fill(map, entry.getValue());
      }
    }
  }

  private JsonNode copyOf(JsonNode fallback) {
    if (this == NULL_STAYS || !fallback.isObject()) {
      return fallback.deepCopy();
    }
    ObjectNode copy = HelmValues.empty();
    for (Map.Entry<String, JsonNode> entry : fallback.properties()) {
      if (!entry.getValue().isNull()) {
        copy.set(entry.getKey(), copyOf(entry.getValue()));
      }
    }
    return copy;
  }

  /**
   * The parent's globals win unless only one of the two is a map. Helm copies just the first level
   * of each, so what a subchart adds deeper down also shows in its parent and siblings.
   */
  private static void handDownGlobals(ObjectNode parent, ObjectNode child) {
    if (parent.has(GLOBAL) && !parent.get(GLOBAL).isObject()) {
      return;
    }
    if (!((child.has(GLOBAL) ? child.get(GLOBAL) : child.putObject(GLOBAL))
        instanceof ObjectNode globals)) {
      return;
    }
    for (Map.Entry<String, JsonNode> entry : parent.path(GLOBAL).properties()) {
      JsonNode own = globals.path(entry.getKey());
      if (!own.isMissingNode() && own.isObject() != entry.getValue().isObject()) {
        continue;
      }
      if (entry.getValue() instanceof ObjectNode inherited) {
        ObjectNode merged = HelmValues.empty().setAll(inherited);
        NULL_STAYS.fill(merged, own);
        globals.set(entry.getKey(), merged);
      } else {
        globals.set(entry.getKey(), entry.getValue());
      }
    }
  }
}
