package dev.weir.features.preview.report;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.Release;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.diff.FieldChange;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.KeyOrder;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The merged values of a HelmRelease, a line each, with where each came from. */
public final class ValuesReport {
  private static final int COMMENT_COLUMN = 44;

  private final OwnerNode unit;
  private final Release release;
  private final boolean showSecrets;
  private final Map<JsonPointer, ReleaseValues.Origin> origins = new HashMap<>();
  private final JsonNode defaults;
  private final StringBuilder text = new StringBuilder();

  private ValuesReport(OwnerNode unit, Release release, boolean showSecrets) {
    this.unit = unit;
    this.release = release;
    this.showSecrets = showSecrets;
    this.defaults =
        release
            .chart()
            .map(chart -> chart.defaults(release.values().merged()))
            .orElseGet(HelmValues::empty);
    release.values().origins().forEach(origin -> origins.put(origin.path(), origin));
  }

  /** With a chart, its defaults are among the values unless they are left out. */
  public static String of(
      OwnerNode unit, Release release, boolean withDefaults, boolean showSecrets) {
    ValuesReport report = new ValuesReport(unit, release, showSecrets);
    ObjectNode merged = release.values().merged();
    report.visit(
        "",
        JsonPointer.empty(),
        withDefaults ? HelmValues.merge((ObjectNode) report.defaults, merged) : merged);
    return report.text.toString();
  }

  private void visit(String path, JsonPointer pointer, JsonNode value) {
    KeyOrder.BYTES
        .entries(value)
        .forEach(entry ->
            visit(
                FieldChange.below(path, entry.getKey()),
                pointer.appendProperty(entry.getKey()),
                entry.getValue()));
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      visit(path + "[" + i + "]", pointer.appendIndex(i), value.get(i));
    }
    if (value.isEmpty() && !path.isEmpty()) {
      ReleaseValues.Origin origin = origins.get(pointer);
      String entry =
          path
              + ": "
              + (origin == null ? JsonWriter.RAW.write(value) : shown(origin.layer(), pointer));
      String comment =
          origin == null
              ? defaultAt(pointer)
              : sourceOf(origin.layer(), pointer) + overridden(origin);
      text.append(
              Escapes.line(
                  entry
                      + " ".repeat(Math.max(2, COMMENT_COLUMN - entry.length()))
                      + "# "
                      + comment))
          .append('\n');
    }
  }

  private String overridden(ReleaseValues.Origin origin) {
    List<String> others = new ArrayList<>();
    origin
        .overridden()
        .reversed()
        .forEach(layer ->
            others.add(shown(layer, origin.path()) + " from " + sourceOf(layer, origin.path())));
    if (!defaults.at(origin.path()).isMissingNode()) {
      others.add(
          JsonWriter.RAW.write(defaults.at(origin.path())) + " from " + defaultAt(origin.path()));
    }
    return others.isEmpty() ? "" : "; overrides " + String.join(", ", others);
  }

  /** Masked also where a Secret was substituted into a ConfigMap or into the HelmRelease. */
  private String shown(ReleaseValues.Layer layer, JsonPointer pointer) {
    JsonNode value = layer.values().at(pointer);
    List<ReleaseValues.Layer> layers = release.values().layers();
    boolean plain =
        !layer.isSecret()
            && release
                .decoys()
                .map(ReleaseValues::layers)
                .filter(decoys ->
                    decoys.size() == layers.size()
                        && decoys.get(layers.indexOf(layer)).values().at(pointer).equals(value))
                .isPresent();
    return plain || showSecrets ? JsonWriter.RAW.write(value) : Scrubber.MASK;
  }

  private String defaultAt(JsonPointer pointer) {
    Location place = Yaml.origin(defaults.at(pointer), Location.of(""));
    return "chart default" + (place.line() > 0 ? " (" + place + ")" : "");
  }

  private String sourceOf(ReleaseValues.Layer layer, JsonPointer pointer) {
    ValuesReference reference = layer.reference();
    if (reference == null) {
      RenderedObject manifest = unit.manifest();
      return "inline (" + placeOf(manifest, manifest.body().at("/spec/values").at(pointer)) + ")";
    }
    RenderedObject config =
        Objects.requireNonNull(release.configs().get(reference.kind() + "/" + reference.name()));
    String key = ReleaseValues.keyOf(reference);
    JsonNode entry = config.body().path("data").path(key);
    Location place = placeOf(config, entry);
    int line = Yaml.line(layer.values().at(pointer));
    if (!isTemplated(config) && line > 0 && !layer.isSecret()) {
      int offset =
          entry.asText().lines().limit(line - 1L).mapToInt(earlier -> earlier.length() + 1).sum();
      place = Yaml.origin(entry, offset, place);
    }
    return "%s, key %s (%s)".formatted(config.label(), key, place);
  }

  private static Location placeOf(RenderedObject item, JsonNode node) {
    return isTemplated(item) ? item.origin() : Yaml.origin(node, item.origin());
  }

  /** The lines of a template's output are none of the template's. */
  private static boolean isTemplated(RenderedObject item) {
    return item.origin().line() == 0 && item.origin().file().contains("/templates/");
  }
}
