package dev.weir.services.query;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.ChartLoader;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.release.ReleaseValues.Layer;
import dev.weir.engines.release.ValueTrace;
import dev.weir.services.query.TracedValues.Setting;
import dev.weir.services.query.TracedValues.Value;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Location;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.Yaml;
import java.time.Instant;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads the {@link TracedValues} of one HelmRelease, merged as its controller merges them. A
 * Secret's values are replaced before the merge, so neither the answer nor an error can have them.
 * {@link SecretFlow} says what to mask in the HelmRelease itself and in its ConfigMaps.
 */
public final class ValuesQuery {
  private static final int MOST_VALUES = 20_000;

  /** What the loader calls the chart's archive, before the path of each file. */
  private static final String CHART = "chart";

  private final KubeClient kube;
  private final SourceAccess sources;
  private final ObjectCache cache;
  private final LiveFacts facts;
  private final Definitions definitions;
  private final SecretFlow flow;
  private final FluxObject release;

  private ValuesQuery(KubeClient kube, Kinds kinds, SourceAccess sources, FluxObject release) {
    this.kube = kube;
    this.sources = sources;
    this.cache = new ObjectCache(kube, kinds);
    this.facts = new LiveFacts(new Inspector(kube, cache, Instant.now()), kinds);
    this.definitions = new Definitions(kube, facts, sources, cache::note);
    this.flow = new SecretFlow(cache, facts, definitions);
    this.release = release;
  }

  /** With {@code withDefaults}, also the chart's defaults that nothing overrides. */
  public static TracedValues read(
      KubeClient kube, Kinds kinds, SourceAccess sources, ObjectId id, boolean withDefaults) {
    if (!id.is(HelmRelease.KIND.group(), HelmRelease.KIND.kind())) {
      throw new WeirException(id + " has no values; name a HelmRelease");
    }
    FluxObject release = FluxObject.of(Subject.of(id).require(kube, kinds));
    return new ValuesQuery(kube, kinds, sources, release).trace(withDefaults);
  }

  private TracedValues trace(boolean withDefaults) {
    ReleaseValues given = new MaskedMerge(release, cache).values();
    given.warnings().forEach(cache::note);
    IdentityHashMap<Layer, ValuesLayer> layers = new IdentityHashMap<>();
    given.layers().forEach(layer -> layers.put(layer, describe(layer)));
    Map<JsonPointer, ReleaseValues.Origin> origins = new HashMap<>();
    given.origins().forEach(origin -> origins.put(origin.path(), origin));
    ObjectNode defaults = defaultsFor(given.merged());
    ObjectNode all = withDefaults ? HelmValues.merge(defaults, given.merged()) : given.merged();
    List<JsonNode> open =
        Stream.concat(Stream.of(defaults), layers.values().stream().map(ValuesLayer::open))
            .toList();

    Map<String, Value> values = new LinkedHashMap<>();
    for (ValueTrace.Leaf leaf : ValueTrace.leavesOf(all)) {
      if (values.size() == MOST_VALUES) {
        cache.note("Only the first %d values are shown.".formatted(MOST_VALUES));
        break;
      }
      JsonPointer path = leaf.pointer();
      Stream<Setting> set =
          Optional.ofNullable(origins.get(path)).stream()
              .flatMap(origin ->
                  Stream.concat(Stream.of(origin.layer()), origin.overridden().reversed().stream()))
              .map(layer -> Objects.requireNonNull(layers.get(layer)).at(path));
      List<Setting> settings = Stream.concat(set, defaultOf(defaults.at(path)).stream()).toList();
      String shown = ValuesLayer.pathOf(path, all, open);
      values.putIfAbsent(shown, new Value(shown, settings));
    }
    return new TracedValues(List.copyOf(values.values()), cache.notes());
  }

  private ValuesLayer describe(Layer layer) {
    ValuesReference reference = layer.reference();
    ObjectId id = reference == null ? release.id() : MaskedMerge.holderOf(reference, release);
    if (layer.isSecret()) {
      return new ValuesLayer(layer, id, MaskedMerge.keysOf(layer.values()), _ -> "");
    }
    JsonNode holder = reference == null ? release.json() : cache.get(id).orElseThrow();
    Optional<String> reason = flow.into(holder);
    ValuesLayer described =
        new ValuesLayer(layer, id, flow.openValuesOf(holder, layer), placesOf(layer, holder));
    if (reason.isPresent()
        && !ValueTrace.leavesOf(layer.values()).stream()
            .allMatch(leaf -> described.shows(leaf.pointer()))) {
      cache.note(
          (flow.plainValuesOf(holder, layer).isPresent()
                  ? "Values of %s are masked unless its source has them in plain text, since %s."
                  : "All of %s is masked, since %s, and there is no source to compare it with.")
              .formatted(id, reason.get()));
    }
    return described;
  }

  private Function<JsonPointer, String> placesOf(Layer layer, JsonNode holder) {
    ObjectId id = ObjectId.of(holder);
    FluxObject owner = facts.ownerOf(holder).orElse(null);
    if (owner == null) {
      return _ -> "";
    }
    if (!owner.is("Kustomization")) {
      String template = definitions.placesIn(owner).apply(id);
      return _ -> template;
    }
    Manifest written =
        definitions.originsOf(owner).flatMap(origins -> origins.manifestOf(id)).orElse(null);
    if (written == null) {
      return _ -> "";
    }
    Layer asWritten = new Layer(layer.reference(), SecretFlow.valuesIn(written, layer));
    return path -> asWritten.placeIn(written.body(), written.origin(), path).toString();
  }

  private static Optional<Setting> defaultOf(JsonNode value) {
    if (value.isMissingNode()) {
      return Optional.empty();
    }
    Location place = Yaml.origin(value, Location.of(""));
    return Optional.of(
        new Setting(
            Optional.of(ValuesLayer.textOf(value)),
            Optional.empty(),
            "",
            "",
            place.line() > 0 ? place.toString().replaceFirst("^" + CHART + "/", "") : ""));
  }

  private ObjectNode defaultsFor(ObjectNode values) {
    String unknown = "The chart's defaults are not known. ";
    FluxObject source = definitions.sourceOf(release).orElse(null);
    if (source == null) {
      cache.note(unknown + "The chart has not been fetched, or you may not read its source.");
      return HelmValues.empty();
    }
    try {
      return sources
          .recent()
          .get(
              kube.identity(),
              List.of("chart", source.id(), source.artifact().path("digest")),
              () ->
                  sources.read(
                      source, files -> ChartLoader.fromArtifact(files, CHART, Limits.DEFAULT)),
              Chart::heapSize)
          .defaults(values);
    } catch (WeirException e) {
      cache.note(unknown + e.getMessage());
      return HelmValues.empty();
    }
  }
}
