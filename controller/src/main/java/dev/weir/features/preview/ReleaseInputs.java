package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.diff.Decoys;
import dev.weir.engines.release.ReleaseId;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.engines.sops.Ciphertext;
import dev.weir.engines.sops.Sops;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a HelmRelease is rendered from, each with its decoy. */
record ReleaseInputs(
    HelmRelease object,
    HelmRelease decoyObject,
    ObjectNode values,
    ObjectNode decoyValues,
    Charts.Found chart,
    Release release) {
  /** Tells the attempt of the values even if the chart then cannot be had. */
  static ReleaseInputs of(Attempt attempt, Supplier<Charts.Found> charts, Limits limits) {
    RenderedObject manifest = attempt.unit().manifest();
    HelmRelease written = manifest.as(HelmRelease.class);
    HelmRelease object =
        lacksKey(manifest.body()) ? with(manifest.body(), written.spec().valuesFrom()) : written;
    if (lacksKey(manifest.body())) {
      attempt.report(
          Finding.Severity.UNRESOLVED, "is SOPS encrypted, and is rendered with placeholders");
    }
    Map<String, Configs.Data> configs = new HashMap<>();
    for (ValuesReference reference : object.spec().valuesFrom()) {
      Configs.read(attempt, reference.kind(), reference.name(), reference.optional())
          .ifPresent(data -> configs.put(reference.kind() + "/" + reference.name(), data));
    }
    List<ValuesReference> known =
        object.spec().valuesFrom().stream()
            .filter(reference -> isUsable(reference, configs))
            .toList();
    ReleaseValues values =
        ReleaseValues.of(
            with(manifest.body(), known),
            (kind, name) -> dataOf(kind, name, configs).map(Configs.Data::real),
            limits,
            attempt.scrubber());
    Optional<ReleaseValues> decoys =
        attempt.readsSecrets() ? decoysOf(attempt, known, configs, limits) : Optional.of(values);
    Map<String, RenderedObject> items =
        configs.entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().item()));
    ReleaseId id = ReleaseId.of(object);
    Release release =
        new Release(id, manifest, values, decoys, items, Optional.empty(), false, Optional.empty());
    attempt.note(release);
    Charts.Found chart = charts.get();
    attempt.note(release.with(chart));
    chart.unresolved().forEach(message -> attempt.report(Finding.Severity.UNRESOLVED, message));
    return new ReleaseInputs(
        object,
        decoys.isPresent() && attempt.readsSecrets() ? with(manifest.decoy(), known) : object,
        values.merged(),
        decoys
            .map(ReleaseValues::merged)
            .orElseGet(() -> (ObjectNode) Decoys.ofAll(values.merged())),
        chart,
        release.with(chart));
  }

  ReleaseId id() {
    return ReleaseId.of(object);
  }

  /** What is missing is left out. So is an encrypted document, for which no placeholder will do. */
  private static boolean isUsable(ValuesReference reference, Map<String, Configs.Data> configs) {
    return dataOf(reference.kind(), reference.name(), configs)
        .filter(data ->
            !isDocument(reference) || !data.sealed().contains(ReleaseValues.keyOf(reference)))
        .isPresent();
  }

  private static boolean isDocument(ValuesReference reference) {
    return Objects.toString(reference.targetPath(), "").isEmpty();
  }

  private static Optional<Configs.Data> dataOf(
      String kind, String name, Map<String, Configs.Data> configs) {
    return Optional.ofNullable(configs.get(kind + "/" + name));
  }

  private static HelmRelease with(ObjectNode manifest, List<ValuesReference> references) {
    ObjectNode copy = manifest.deepCopy();
    if (lacksKey(manifest)) {
      copy.set("spec", withPlaceholders(copy.path("spec"), "spec"));
    }
    copy.withObjectProperty("spec").set("valuesFrom", ApiJson.encode(references));
    return ApiJson.decode(copy, HelmRelease.class);
  }

  /** Whether the controller would decrypt what the preview could not. */
  private static boolean lacksKey(JsonNode manifest) {
    return Sops.isEncrypted(manifest) && !Sops.isExempt(manifest);
  }

  /** Changes maps and lists in place. A placeholder is named for the nearest key. */
  private static JsonNode withPlaceholders(JsonNode node, String key) {
    node.properties()
        .forEach(entry -> entry.setValue(withPlaceholders(entry.getValue(), entry.getKey())));
    for (int i = 0; node instanceof ArrayNode list && i < list.size(); i++) {
      list.set(i, withPlaceholders(list.get(i), key));
    }
    return node.isTextual() && Ciphertext.isIn(node.textValue())
        ? TextNode.valueOf(Configs.placeholder(key))
        : node;
  }

  private static Optional<ReleaseValues> decoysOf(
      Attempt attempt,
      List<ValuesReference> references,
      Map<String, Configs.Data> configs,
      Limits limits) {
    ReleaseValues.Configs decoys =
        (kind, name) ->
            dataOf(kind, name, configs)
                .map(data -> {
                  Map<String, String> entries = new HashMap<>(data.decoy());
                  references.stream()
                      .filter(reference ->
                          kind.equals("Secret")
                              && reference.kind().equals(kind)
                              && reference.name().equals(name)
                              && isDocument(reference))
                      .map(ReleaseValues::keyOf)
                      .filter(data.real()::containsKey)
                      .forEach(key ->
                          entries.put(
                              key,
                              Decoys.ofValues(
                                  data.real().getOrDefault(key, ""), limits, attempt.scrubber())));
                  return entries;
                });
    try {
      return Optional.of(
          ReleaseValues.of(
              with(attempt.unit().manifest().decoy(), references),
              decoys,
              limits,
              attempt.scrubber()));
    } catch (WeirException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
