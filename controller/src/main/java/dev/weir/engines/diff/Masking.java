package dev.weir.engines.diff;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.engines.release.DecoyValues;
import dev.weir.values.fault.Scrubber;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hides what stems from a Secret. Searching the output for the values would miss one that a
 * template has encoded, and would hit every "admin". So an owner that reads Secrets is rendered a
 * second time with {@link Decoys}, and whatever differs is masked.
 */
public final class Masking {
  public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private Masking() {}

  /**
   * The real value, masked where the decoy is another.
   *
   * @param scrubber knows the Secret values and their decoys, so that the text around one can stay
   */
  public static JsonNode against(JsonNode real, JsonNode decoy, Scrubber scrubber) {
    if (real.equals(decoy)) {
      return real;
    }
    if (real instanceof ObjectNode map) {
      ObjectNode shown = map.objectNode();
      boolean renamed = decoy.propertyStream().anyMatch(entry -> !map.has(entry.getKey()));
      map.forEachEntry((key, value) ->
          shown.set(
              decoy.has(key) ? key : unused(renamed ? Scrubber.MASK : scrubber.scrub(key), shown),
              against(value, decoy.path(key), scrubber)));
      return shown;
    }
    if (real instanceof ArrayNode list) {
      ArrayNode shown = list.arrayNode();
      IntStream.range(0, list.size())
          .forEach(i -> shown.add(against(list.get(i), decoy.path(i), scrubber)));
      return shown;
    }
    return new Masked(
        real.isTextual() && decoy.isTextual()
            ? lines(real.asText(), decoy.asText(), scrubber)
            : Scrubber.MASK,
        real);
  }

  static String unused(String key, ObjectNode map) {
    return map.has(key) ? key + map.size() : key;
  }

  private static String lines(String real, String decoy, Scrubber scrubber) {
    Set<String> same = Set.copyOf(List.of(decoy.split("\n", -1)));
    Set<String> alike = same.stream().map(scrubber::scrub).collect(Collectors.toSet());
    return Stream.of(real.split("\n", -1))
        .map(line -> {
          if (same.contains(line)) {
            return line;
          }
          String scrubbed = scrubber.scrub(line);
          return alike.contains(scrubbed) ? scrubbed : Scrubber.MASK;
        })
        .collect(Collectors.joining("\n"));
  }

  /** What is shown of an object, with all masked that is masked in another view of it too. */
  public static JsonNode both(JsonNode shown, JsonNode other) {
    if (shown instanceof ObjectNode map) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry((key, value) -> copy.set(key, both(value, other.path(key))));
      return copy;
    }
    if (shown instanceof ArrayNode list) {
      return list.arrayNode()
          .addAll(
              IntStream.range(0, list.size())
                  .mapToObj(i -> both(list.get(i), other.path(i)))
                  .toList());
    }
    if (other instanceof Masked) {
      return shown instanceof Masked ? new Masked(Scrubber.MASK, Masked.unmasked(shown)) : other;
    }
    return shown;
  }

  /** A copy without the scrubber's values, in keys too. */
  public static JsonNode scrubbed(JsonNode node, Scrubber scrubber) {
    if (node instanceof ObjectNode map) {
      ObjectNode copy = map.objectNode();
      map.forEachEntry((key, value) -> copy.set(scrubber.scrub(key), scrubbed(value, scrubber)));
      return copy;
    }
    if (node instanceof ArrayNode list) {
      return list.arrayNode()
          .addAll(list.valueStream().map(item -> scrubbed(item, scrubber)).toList());
    }
    String text = scrubber.scrub(node.asText());
    return text.equals(node.asText()) ? node : TextNode.valueOf(text);
  }

  /** A Secret with its values masked; any other object as it is. */
  public static ObjectNode ofSecret(ObjectNode object) {
    if (!object.path("kind").asText().equals("Secret")) {
      return object;
    }
    ObjectNode shown = object.deepCopy();
    for (String field : List.of("data", "stringData")) {
      if (shown.has(field)) {
        shown.set(field, allBut(shown.get(field), Set.of()));
      }
    }
    if (shown.at("/metadata/annotations") instanceof ObjectNode annotations
        && annotations.has(LAST_APPLIED)) {
      annotations.set(LAST_APPLIED, allBut(annotations.get(LAST_APPLIED), Set.of()));
    }
    return shown;
  }

  /** A copy in which each scalar is masked, unless its text is among the harmless. */
  public static JsonNode allBut(JsonNode node, Set<String> harmless) {
    return DecoyValues.mapLeaves(
        node,
        leaf ->
            harmless.contains(leaf.asText())
                ? leaf
                : new Masked(Scrubber.MASK, Masked.unmasked(leaf)));
  }
}
