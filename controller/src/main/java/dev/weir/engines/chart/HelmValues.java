package dev.weir.engines.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.Limit;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.tree.Blob;
import dev.weir.values.tree.TreePath;
import dev.weir.values.yaml.BlankCheck;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.TextDecoder;
import dev.weir.values.yaml.Yaml;
import dev.weir.values.yaml.YamlException;
import dev.weir.values.yaml.YamlWriter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The values that a user gives to a release, before the chart's defaults are added. */
public final class HelmValues {
  private HelmValues() {}

  public static ObjectNode empty() {
    return JsonNodeFactory.instance.objectNode();
  }

  /**
   * As {@link #read}, for a chart's values.yaml and {@code -f}. Helm reads those by lines, so a
   * block scalar at the end has a final newline even if the file has none. In Flux's own reading it
   * has not.
   */
  public static ObjectNode readByLines(
      byte[] bytes, String file, Limits limits, BlankCheck blanks) {
    limits.check(Limit.FILE_BYTES, bytes.length, file);
    String text = TextDecoder.decode(bytes, file);
    return read(text.endsWith("\n") ? bytes : (text + "\n").getBytes(UTF_8), file, limits, blanks);
  }

  /** Reads a user's own values. */
  public static ObjectNode read(byte[] bytes, String file, Limits limits) {
    return read(bytes, file, limits, BlankCheck.HANDWRITTEN);
  }

  /** Reads values. Each document is merged over those before it. */
  public static ObjectNode read(byte[] bytes, String file, Limits limits, BlankCheck blanks) {
    ObjectNode values = empty();
    for (JsonNode document : new Yaml(Dialect.HELM, limits, blanks).documents(bytes, file)) {
      if (!(document instanceof ObjectNode map)) {
        throw new WeirException(Yaml.location(file, document), "values must be a map");
      }
      values = merge(values, map);
    }
    return values;
  }

  /** How strictly to read a file of a source, which may be the values.yaml of another's chart. */
  public static BlankCheck checkFor(String path, Function<String, Optional<Blob>> files) {
    return TreePath.name(path).equals("values.yaml")
            && files.apply(TreePath.join(TreePath.parent(path), "Chart.yaml")).isPresent()
        ? BlankCheck.CHART_VALUES
        : BlankCheck.HANDWRITTEN;
  }

  /** A file that {@link #read} gives back. It is JSON if a string needs quotes that YAML omits. */
  public static byte[] write(ObjectNode values, Limits limits) {
    byte[] yaml = YamlWriter.STANDARD.write(values).getBytes(UTF_8);
    try {
      read(yaml, "values", limits);
      return yaml;
    } catch (YamlException _) {
      return JsonWriter.PRETTY.write(values).getBytes(UTF_8);
    }
  }

  /**
   * Maps merge, and all else in {@code over} replaces, null too. Neither argument is changed, but
   * the result shares with them each map or list that only one has, as in Helm and Flux.
   */
  public static ObjectNode merge(ObjectNode base, ObjectNode over) {
    ObjectNode merged = empty().setAll(base);
    for (Map.Entry<String, JsonNode> entry : over.properties()) {
      JsonNode value = entry.getValue();
      if (value instanceof ObjectNode top && base.get(entry.getKey()) instanceof ObjectNode under) {
        value = merge(under, top);
      }
      merged.set(entry.getKey(), value);
    }
    return merged;
  }

  /** What a dotted path leads to through maps, or a missing node. */
  static JsonNode at(JsonNode values, String path) {
    JsonNode found = values;
    for (String key : path.split("\\.", -1)) {
      found = found.path(key);
    }
    return found;
  }
}
