package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ValuesReference;
import dev.weir.api.meta.ApiJson;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.manifest.SecretValue;
import dev.weir.values.yaml.JsonWriter;
import dev.weir.values.yaml.Yaml;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Merges the values of a live HelmRelease, with a mask in place of each value of a Secret. An entry
 * of {@code valuesFrom} that cannot be used is left out, with a note that quotes nothing of it.
 */
record MaskedMerge(FluxObject release, ObjectCache cache) {

  static ObjectId holderOf(ValuesReference reference, FluxObject release) {
    return new ObjectId("", reference.kind(), release.id().namespace(), reference.name());
  }

  /**
   * The keys of a Secret's document that may be shown. One with no value may be the rest of a
   * password, as in <code>{password: ab,cd}</code>.
   */
  static JsonNode keysOf(JsonNode values) {
    JsonNode keys = values.deepCopy();
    dropNulls(keys);
    return keys;
  }

  private static void dropNulls(JsonNode node) {
    if (node instanceof ObjectNode map) {
      map.removeNulls();
    }
    node.forEach(MaskedMerge::dropNulls);
  }

  ReleaseValues values() {
    List<ValuesReference> references =
        ApiJson.decode(release.json(), HelmRelease.class).spec().valuesFrom();
    cache.readAhead(references.stream().map(each -> holderOf(each, release)).toList());
    // Each reference gets its own data: one entry may be a document for one, and a value for
    // another.
    List<ValuesReference> usable = new ArrayList<>();
    Deque<Map<String, String>> data = new ArrayDeque<>();
    for (ValuesReference reference : references) {
      dataOf(reference)
          .ifPresent(entry -> {
            usable.add(reference);
            data.add(entry);
          });
    }
    try {
      return merge(release.json().at("/spec/values"), usable, (_, _) -> Optional.of(data.remove()));
    } catch (WeirException _) {
      throw new WeirException(
          "the values of %s cannot be merged; its Ready condition says why"
              .formatted(release.id()));
    }
  }

  private Optional<Map<String, String>> dataOf(ValuesReference reference) {
    ObjectId id = holderOf(reference, release);
    String key = ReleaseValues.keyOf(reference);
    boolean isSecret = id.is("", "Secret");
    boolean isDocument = Objects.toString(reference.targetPath(), "").isEmpty();
    Optional<JsonNode> holder = cache.get(id);
    boolean isForbidden = holder.isEmpty() && !cache.lacks(id);
    Optional<String> text = holder.map(found -> found.path("data").path(key).textValue());
    if (isForbidden && (isDocument || !isSecret)) {
      cache.note(
          "You may not read %s. Its values are left out, and may override those shown."
              .formatted(id));
      return Optional.empty();
    }
    if (!isForbidden && text.isEmpty()) {
      if (!reference.optional()) {
        cache.note(id + (holder.isEmpty() ? " does not exist." : " has no key " + key + "."));
      }
      return Optional.empty();
    }
    try {
      Map<String, String> data =
          Map.of(
              key,
              !isSecret
                  ? text.orElseThrow()
                  : isDocument ? masked(text.orElseThrow()) : Scrubber.MASK);
      merge(HelmValues.empty(), List.of(reference), (_, _) -> Optional.of(data));
      return Optional.of(data);
    } catch (WeirException _) {
      cache.note("The key %s of %s cannot be read as values, and is left out.".formatted(key, id));
      return Optional.empty();
    }
  }

  private static String masked(String base64) {
    JsonNode document = Yaml.HELM.first(SecretValue.decode(base64, StandardCharsets.UTF_8), "");
    return JsonWriter.RAW.write(
        DecoyValues.mapLeaves(
            document, leaf -> leaf.isNull() ? leaf : TextNode.valueOf(Scrubber.MASK)));
  }

  private ReleaseValues merge(
      JsonNode inline, List<ValuesReference> references, ReleaseValues.Configs configs) {
    ObjectNode object = release.json().deepCopy();
    ObjectNode spec = object.withObjectProperty("spec");
    spec.set("values", inline.isObject() ? inline : HelmValues.empty());
    spec.set("valuesFrom", ApiJson.encode(references));
    return ReleaseValues.of(
        ApiJson.decode(object, HelmRelease.class), configs, Limits.DEFAULT, new Scrubber());
  }
}
