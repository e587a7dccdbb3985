package dev.weir.features.preview.report;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.ValuesReference;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.release.ParentChart;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ValueTrace;
import dev.weir.features.preview.Hierarchy;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.Release;
import dev.weir.features.preview.RenderedObject;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The merged values of a HelmRelease, a line each, with where each came from. */
public final class ValuesReport {
  private static final int COMMENT_COLUMN = 44;
  private static final int MOST_SOURCES = 3;

  /** The release whose chart renders a layer, and from which of its values. */
  private record Parent(ValuesReport report, Map<JsonPointer, List<ValueTrace.Leaf>> sources) {}

  private final Hierarchy hierarchy;
  private final Release release;
  private final Limits limits;

  /** This release, and those that the values are being followed from. */
  private final Set<String> visited;

  private final Map<JsonPointer, ReleaseValues.Origin> origins = new HashMap<>();
  private final IdentityHashMap<ReleaseValues.Layer, Optional<Parent>> parents =
      new IdentityHashMap<>();
  private final ObjectNode defaults;

  public ValuesReport(Hierarchy hierarchy, Release release, Limits limits) {
    this(hierarchy, release, limits, Set.of());
  }

  private ValuesReport(Hierarchy hierarchy, Release release, Limits limits, Set<String> children) {
    this.hierarchy = hierarchy;
    this.release = release;
    this.limits = limits;
    this.visited =
        Stream.concat(children.stream(), Stream.of(release.manifest().label()))
            .collect(Collectors.toSet());
    this.defaults =
        release
            .chart()
            .map(chart -> chart.defaults(release.values().merged()))
            .orElseGet(HelmValues::empty);
    release.values().origins().forEach(origin -> origins.put(origin.path(), origin));
  }

  /** With a chart, its defaults are among the values unless they are left out. */
  public String text(boolean withDefaults, boolean showSecrets) {
    ObjectNode merged = release.values().merged();
    StringBuilder text = new StringBuilder();
    for (ValueTrace.Leaf leaf :
        ValueTrace.leavesOf(withDefaults ? HelmValues.merge(defaults, merged) : merged)) {
      ReleaseValues.Origin origin = origins.get(leaf.pointer());
      String entry =
          (showSecrets ? leaf.path() : pathOf(leaf))
              + ": "
              + (origin == null
                  ? JsonWriter.RAW.write(leaf.value())
                  : shown(origin.layer(), leaf.pointer(), showSecrets));
      String comment =
          sourceOf(leaf.pointer()) + (origin == null ? "" : overridden(origin, showSecrets));
      String gap = " ".repeat(Math.max(2, COMMENT_COLUMN - entry.length()));
      text.append(Escapes.line(entry + gap + "# " + comment)).append('\n');
    }
    return text.toString();
  }

  private String pathOf(ValueTrace.Leaf leaf) {
    return release.hasSecretKey(leaf.pointer()) ? Scrubber.MASK : leaf.path();
  }

  private String overridden(ReleaseValues.Origin origin, boolean showSecrets) {
    List<String> others = new ArrayList<>();
    JsonPointer path = origin.path();
    for (ReleaseValues.Layer layer : origin.overridden().reversed()) {
      others.add(shown(layer, path, showSecrets) + " from " + sourceOf(layer, path));
    }
    if (!defaults.at(path).isMissingNode()) {
      others.add(JsonWriter.RAW.write(defaults.at(path)) + " from " + defaultAt(path));
    }
    return others.isEmpty() ? "" : "; overrides " + String.join(", ", others);
  }

  /** Masked also where a Secret was substituted into a ConfigMap or into the HelmRelease. */
  private String shown(ReleaseValues.Layer layer, JsonPointer pointer, boolean showSecrets) {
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

  private String sourceOf(JsonPointer pointer) {
    ReleaseValues.Origin origin = origins.get(pointer);
    return origin == null ? defaultAt(pointer) : sourceOf(origin.layer(), pointer);
  }

  private String sourceOf(ReleaseValues.Layer layer, JsonPointer pointer) {
    ValuesReference reference = layer.reference();
    String holder =
        reference == null
            ? "inline"
            : release.holderOf(layer).label() + ", key " + ReleaseValues.keyOf(reference);
    return "%s (%s)%s"
        .formatted(
            holder,
            release.placeOf(layer, pointer),
            parents
                .computeIfAbsent(layer, this::parentOf)
                .map(parent ->
                    parent.report().follow(parent.sources().getOrDefault(pointer, List.of())))
                .orElse(""));
  }

  /** Where these values of this release come from, as the end of a child's line. */
  private String follow(List<ValueTrace.Leaf> sources) {
    List<String> each =
        sources.stream()
            .limit(MOST_SOURCES)
            .map(leaf ->
                "%s of %s: %s"
                    .formatted(pathOf(leaf), release.manifest().label(), sourceOf(leaf.pointer())))
            .toList();
    String more =
        sources.size() > each.size() ? " | " + (sources.size() - each.size()) + " more" : "";
    return switch (each.size()) {
      case 0 -> "";
      case 1 -> " <- " + each.getFirst();
      default -> " <- [" + String.join(" | ", each) + more + "]";
    };
  }

  private Optional<Parent> parentOf(ReleaseValues.Layer layer) {
    RenderedObject holder = release.holderOf(layer);
    return hierarchy.units().values().stream()
        .filter(unit -> unit.isRelease() && !visited.contains(unit.label()))
        .map(OwnerNode::output)
        .filter(output -> output.items().stream().anyMatch(holder::equals))
        .flatMap(output -> output.release().stream())
        .filter(parent -> parent.request().isPresent())
        .findFirst()
        .map(parent ->
            new Parent(
                new ValuesReport(hierarchy, parent, limits, visited),
                new ParentChart(
                        parent.chart().orElseThrow(), parent.request().orElseThrow(), limits)
                    .trace(holder.id(), layer)));
  }
}
