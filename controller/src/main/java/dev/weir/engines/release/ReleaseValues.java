package dev.weir.engines.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.chart.Assignments;
import dev.weir.engines.chart.HelmValues;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.SecretValue;
import dev.weir.values.yaml.BlankCheck;
import dev.weir.values.yaml.Dialect;
import dev.weir.values.yaml.GoFloats;
import dev.weir.values.yaml.InvisibleBlanks;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyOrder;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A HelmRelease's {@code valuesFrom} and {@code values}, merged, and where each value came from.
 */
public final class ReleaseValues {
  private static final String DEFAULT_KEY = "values.yaml";

  /** Reads the ConfigMaps and Secrets of the HelmRelease's namespace. */
  @FunctionalInterface
  public interface Configs {
    /** The {@code data} of a ConfigMap or Secret, a Secret's decoded; empty if there is none. */
    Optional<Map<String, String>> data(String kind, String name);
  }

  /**
   * What one entry of {@code valuesFrom}, or {@code spec.values}, would give on its own.
   *
   * @param reference null for {@code spec.values}
   */
  public record Layer(@Nullable ValuesReference reference, JsonNode values) {
    public boolean isSecret() {
      return reference != null && reference.kind().equals("Secret");
    }

    /** The values that this layer would have if this were its HelmRelease, ConfigMap or Secret. */
    public JsonNode in(JsonNode holder, Limits limits) {
      if (reference == null) {
        return holder.at("/spec/values");
      }
      String data = holder.path("data").path(keyOf(reference)).asText();
      if (isSecret()) {
        data =
            holder
                .path("stringData")
                .path(keyOf(reference))
                .asText(SecretValue.decode(data, UTF_8));
      }
      ReleaseValues alone = new ReleaseValues(HelmValues.empty(), limits);
      alone.add(reference, data);
      return alone.merged;
    }

    /**
     * The file and line at which this layer sets a path.
     *
     * @param holder its HelmRelease, ConfigMap or Secret as that was parsed, at {@code origin}
     */
    public Location placeIn(JsonNode holder, Location origin, JsonPointer path) {
      if (reference == null) {
        return Yaml.origin(holder.at("/spec/values").at(path), origin);
      }
      JsonNode entry = holder.path("data").path(keyOf(reference));
      Location place = Yaml.origin(entry, origin);
      int line = Yaml.line(values.at(path));
      if (line == 0 || isSecret()) {
        return place;
      }
      int offset =
          entry.asText().lines().limit(line - 1L).mapToInt(earlier -> earlier.length() + 1).sum();
      return Yaml.origin(entry, offset, place);
    }

    @Override
    public String toString() {
      return reference == null
          ? "spec.values"
          : "%s/%s[%s]".formatted(reference.kind(), reference.name(), keyOf(reference));
    }
  }

  /**
   * The source of one scalar, or of an empty map or list. For its line, give {@code
   * layer.values().at(path)} to {@code Yaml.line}.
   *
   * @param overridden the other layers that set this path
   */
  public record Origin(JsonPointer path, JsonNode value, Layer layer, List<Layer> overridden) {}

  private final Limits limits;
  private final ObjectNode inline;
  private final List<Layer> layers = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private ObjectNode merged = HelmValues.empty();

  private ReleaseValues(JsonNode inline, Limits limits) {
    this.inline = (ObjectNode) withFloats(inline);
    this.limits = limits;
  }

  /** Tells the scrubber of each value from a Secret. Its own messages quote no value. */
  public static ReleaseValues of(
      HelmRelease object, Configs configs, Limits limits, Scrubber scrubber) {
    JsonNode given = requireNonNullElse(object.spec().values(), HelmValues.empty());
    if (!given.isObject()) {
      throw new WeirException("spec.values must be a map");
    }
    InvisibleBlanks.refuseInKeys(given, "spec.values");
    ReleaseValues values = new ReleaseValues(given, limits);
    for (ValuesReference reference : object.spec().valuesFrom()) {
      try {
        dataOf(reference, configs).ifPresent(data -> values.add(reference, data));
      } catch (WeirException e) {
        throw new WeirException(
            "could not resolve %s chart values reference '%s/%s' with key '%s': %s"
                .formatted(
                    reference.kind(),
                    object.metadata().namespace(),
                    reference.name(),
                    keyOf(reference),
                    e.getMessage()),
            e);
      }
    }
    values.merged = HelmValues.merge(values.merged, values.inline);
    values.layers.add(new Layer(null, given));
    for (Layer layer : values.layers) {
      if (layer.isSecret()) {
        hide(layer.values(), scrubber);
        scrubber.noteWentIntoAll();
      }
    }
    return values;
  }

  /** What Helm is given. Do not change it. */
  public ObjectNode merged() {
    return merged;
  }

  /** In the order of merging, so {@code spec.values} is last. */
  public List<Layer> layers() {
    return List.copyOf(layers);
  }

  /** What was given and is left out. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** One for each leaf of {@link #merged}, in the order of their keys. */
  public List<Origin> origins() {
    List<Origin> origins = new ArrayList<>();
    trace(JsonPointer.empty(), merged, origins);
    return origins;
  }

  private static Optional<String> dataOf(ValuesReference reference, Configs configs) {
    Optional<Map<String, String>> data = configs.data(reference.kind(), reference.name());
    Optional<String> text = data.map(entries -> entries.get(keyOf(reference)));
    if (text.isEmpty() && !reference.optional()) {
      throw new WeirException(
          data.map(entries -> "key not found; it has " + new TreeSet<>(entries.keySet()))
              .orElse(
                  "the " + reference.kind() + " was not found; create it, or set optional: true"));
    }
    return text;
  }

  /** The entry of the ConfigMap or Secret that a reference reads. */
  public static String keyOf(ValuesReference reference) {
    return requireNonNullElse(reference.valuesKey(), DEFAULT_KEY);
  }

  private void add(ValuesReference reference, String data) {
    String path = reference.targetPath();
    if (path == null || path.isEmpty()) {
      ObjectNode document = read(data, keyOf(reference));
      layers.add(new Layer(reference, document.deepCopy()));
      if (hasLaterDocuments(data)) {
        warnings.add(
            layers.getLast()
                + " has several YAML documents and only the first is read; join them, or give each a key and an entry in valuesFrom");
      }
      merged = HelmValues.merge(merged, document);
      return;
    }
    // The merge shares maps and lists with the inline values, and the assignment writes through to
    // them. That, and nothing simpler, decides in Flux which of the two wins.
    merged = HelmValues.merge(merged, inline);
    assign(merged, path, data, reference.literal());
    ObjectNode alone = HelmValues.empty();
    assign(alone, path, data, reference.literal());
    layers.add(new Layer(reference, alone));
  }

  /** Flux reads only the first document, where the helm command would merge them all. */
  private ObjectNode read(String data, String key) {
    JsonNode document =
        new Yaml(Dialect.HELM, limits, BlankCheck.STORED_VALUES).first(data.getBytes(UTF_8), key);
    if (!document.isObject() && !document.isNull()) {
      throw new WeirException(
          Yaml.location(key, document),
          "values must be a map; to set one value, give a targetPath");
    }
    return document instanceof ObjectNode map ? map : HelmValues.empty();
  }

  private boolean hasLaterDocuments(String data) {
    try {
      return data.contains("---")
          && new Yaml(Dialect.HELM, limits)
              .documents(data, "").stream().skip(1).anyMatch(later -> !later.isEmpty());
    } catch (WeirException _) {
      // The first was read, so the fault is in a later one.
      return true;
    }
  }

  private void assign(ObjectNode values, String path, String data, boolean literal) {
    if (literal) {
      Assignments.setPath(values, path, TextNode.valueOf(data), limits);
      return;
    }
    try {
      if (Stream.of("'", "\"").anyMatch(quote -> data.startsWith(quote) && data.endsWith(quote))) {
        Assignments.setString(
            values, path + "=" + data.replaceAll("\\A['\"]++|(?<!['\"])['\"]++\\z", ""), limits);
      } else {
        Assignments.set(values, path + "=" + data, limits);
      }
    } catch (WeirException e) {
      throw new WeirException(e.getMessage() + "; to take the data as it is, set literal: true", e);
    }
  }

  private void trace(JsonPointer path, JsonNode value, List<Origin> origins) {
    KeyOrder.BYTES
        .entries(value)
        .forEach(entry -> trace(path.appendProperty(entry.getKey()), entry.getValue(), origins));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      trace(path.appendIndex(i), value.get(i), origins);
    }
    if (value.isEmpty() && !path.matches()) {
      List<Layer> setters =
          new ArrayList<>(
              layers.stream().filter(layer -> !layer.values().at(path).isMissingNode()).toList());
      int winner = setters.size() - 1;
      while (winner > 0
          && !withFloats(setters.get(winner).values().at(path)).equals(withFloats(value))) {
        winner--;
      }
      origins.add(new Origin(path, value, setters.remove(winner), List.copyOf(setters)));
    }
  }

  /** A copy as Helm reads values, where every number is a float. */
  public static JsonNode withFloats(JsonNode node) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (node.isObject()) {
      ObjectNode map = nodes.objectNode();
      node.forEachEntry((key, value) -> map.set(key, withFloats(value)));
      return map;
    }
    if (node.isArray()) {
      return nodes.arrayNode().addAll(node.valueStream().map(ReleaseValues::withFloats).toList());
    }
    return node.isNumber() ? nodes.numberNode(node.doubleValue()) : node;
  }

  /**
   * A boolean or a small number is no secret, and hiding it would garble every count in a message.
   */
  private static void hide(JsonNode values, Scrubber scrubber) {
    if (values.isTextual()) {
      scrubber.hide(values.asText());
    } else if (values.isNumber() && Math.abs(values.doubleValue()) >= 100) {
      scrubber.hide(JsonWriter.RAW.write(values));
      scrubber.hide(GoFloats.general(values.doubleValue()));
    }
    values.forEach(child -> hide(child, scrubber));
  }
}
