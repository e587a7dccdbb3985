package dev.weir.engines.diff;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.chart.HelmValues;
import dev.weir.engines.release.DecoyValues;
import dev.weir.engines.release.ReleaseValues;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.yaml.BlankCheck;
import dev.weir.values.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stand-ins for Secret values. Each has the shape of its value, so that a render takes the same
 * turns.
 */
public final class Decoys {
  private Decoys() {}

  /** Helm values with the same keys. */
  public static String ofValues(String yaml, Limits limits, Scrubber scrubber) {
    return YamlWriter.STANDARD.write(
        ofAll(
            HelmValues.read(yaml.getBytes(UTF_8), "values", limits, BlankCheck.NONE),
            text -> DecoyValues.hidden(text, scrubber)));
  }

  /**
   * A copy of a release's values with a decoy for each that does not come from its spec or from a
   * ConfigMap now, and for each that a parent has put there from a Secret.
   */
  public static ObjectNode ofValues(
      ObjectNode values, ReleaseValues given, Predicate<String> isGiven) {
    Set<String> open =
        given.origins().stream()
            .filter(origin -> !origin.layer().isSecret())
            .map(origin -> origin.path().toString())
            .collect(Collectors.toSet());
    return (ObjectNode) ofValues(JsonPointer.empty(), values, open, isGiven);
  }

  private static JsonNode ofValues(
      JsonPointer at, JsonNode node, Set<String> open, Predicate<String> isGiven) {
    if (node instanceof ObjectNode map) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry(
          (key, value) -> copy.set(key, ofValues(at.appendProperty(key), value, open, isGiven)));
      return copy;
    }
    if (node instanceof ArrayNode list) {
      return list.arrayNode()
          .addAll(
              IntStream.range(0, list.size())
                  .mapToObj(i -> ofValues(at.appendIndex(i), list.get(i), open, isGiven))
                  .toList());
    }
    String text =
        node.isNumber() && Double.isFinite(node.doubleValue())
            ? node.decimalValue().stripTrailingZeros().toPlainString()
            : node.asText();
    return open.contains(at.toString()) && !isGiven.test(text) ? node : ofAll(node);
  }

  /** A copy in which every text and number is another. */
  public static JsonNode ofAll(JsonNode node) {
    return ofAll(node, DecoyValues::of);
  }

  private static JsonNode ofAll(JsonNode node, UnaryOperator<String> texts) {
    return DecoyValues.mapLeaves(
        node,
        leaf -> {
          if (leaf.isIntegralNumber()) {
            return LongNode.valueOf(leaf.longValue() + 1 + Math.abs(leaf.longValue()) / 8);
          }
          if (leaf.isNumber()) {
            return DoubleNode.valueOf(
                leaf.doubleValue() + 1 + Math.floor(Math.abs(leaf.doubleValue()) / 8));
          }
          return leaf.isTextual() ? TextNode.valueOf(texts.apply(leaf.asText())) : leaf;
        });
  }

  /**
   * Takes out of some fields of a spec what holds a secret text: a list's item, or else the field.
   * It is for patches and the like, of which a decoy would not apply.
   */
  public static void removeWhere(ObjectNode spec, List<String> fields, Predicate<String> isSecret) {
    Predicate<JsonNode> holdsSecret = node -> !SecretPointers.where(node, isSecret).isEmpty();
    for (String field : fields) {
      if (spec.get(field) instanceof ArrayNode list) {
        list.removeIf(holdsSecret);
      } else if (spec.has(field) && holdsSecret.test(spec.get(field))) {
        spec.remove(field);
      }
    }
  }

  /**
   * For an object that the render with decoys lacks. Nothing tells which of its values stem from a
   * Secret, or in what form, so only those that name it are kept.
   */
  public static ObjectNode ofUnmatched(ObjectNode object, Scrubber scrubber) {
    ObjectNode decoy = (ObjectNode) ofAll(Masking.scrubbed(object, scrubber));
    Stream.of("apiVersion", "kind").forEach(field -> decoy.set(field, object.get(field)));
    for (String field : List.of("name", "namespace")) {
      if (object.path("metadata").has(field)) {
        decoy
            .withObjectProperty("metadata")
            .set(field, Masking.scrubbed(object.path("metadata").path(field), scrubber));
      }
    }
    return decoy;
  }

  /**
   * The decoys of a build's objects, changed also wherever SOPS has decrypted something.
   *
   * @param withoutKeys the same build without decryption; empty if that fails
   */
  public static List<ObjectNode> withDecrypted(
      List<Manifest> real,
      List<ObjectNode> decoys,
      List<Manifest> withoutKeys,
      Scrubber decrypted) {
    List<ObjectNode> encrypted = match(real, withoutKeys, body -> body.objectNode());
    return IntStream.range(0, decoys.size())
        .mapToObj(i ->
            encrypted.get(i).isEmpty()
                ? ofUnmatched(decoys.get(i), decrypted)
                : (ObjectNode) ofDecrypted(decoys.get(i), encrypted.get(i)))
        .toList();
  }

  /** A copy with other values wherever the same object, built without keys, has encrypted ones. */
  private static JsonNode ofDecrypted(JsonNode plain, JsonNode encrypted) {
    if (plain instanceof ObjectNode map && encrypted.isObject()) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry((key, value) -> copy.set(key, ofDecrypted(value, encrypted.path(key))));
      return copy;
    }
    if (plain instanceof ArrayNode list && encrypted.isArray() && encrypted.size() == list.size()) {
      return list.arrayNode()
          .addAll(
              IntStream.range(0, list.size())
                  .mapToObj(i -> ofDecrypted(list.get(i), encrypted.get(i)))
                  .toList());
    }
    boolean open =
        plain.isValueNode() && encrypted.isValueNode() && !encrypted.asText().contains("ENC[");
    return open ? plain : ofAll(plain);
  }

  /** The twin of each object in another render of the same owner, or else the fallback. */
  public static List<ObjectNode> match(
      List<Manifest> real, List<Manifest> other, UnaryOperator<ObjectNode> fallback) {
    Map<ObjectId, ObjectNode> byId = new HashMap<>();
    other.forEach(object -> byId.put(object.id(), object.body()));
    List<ObjectNode> twins = new ArrayList<>();
    for (int i = 0; i < real.size(); i++) {
      ObjectId id = real.get(i).id();
      boolean renamed = real.size() == other.size() && other.get(i).id().is(id.group(), id.kind());
      ObjectNode twin = id.name().isEmpty() ? null : byId.get(id);
      twins.add(
          twin != null ? twin : renamed ? other.get(i).body() : fallback.apply(real.get(i).body()));
    }
    return twins;
  }
}
