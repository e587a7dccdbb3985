package dev.weir.engines.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Reads the structural schemas of CRDs. */
final class Schemas {
  private Schemas() {}

  /** The schema of a map's entry; a missing node if the map has no such field. */
  static JsonNode fieldOf(JsonNode schema, String name) {
    JsonNode field = schema.path("properties").path(name);
    return field.isMissingNode() ? schema.path("additionalProperties") : field;
  }

  static boolean keepsUnknownFields(JsonNode schema) {
    return schema.path("x-kubernetes-preserve-unknown-fields").asBoolean();
  }

  /** What tells a list's entry from the others; nothing if entries may repeat. */
  static List<JsonNode> keyOf(JsonNode entry, JsonNode list) {
    return switch (list.path("x-kubernetes-list-type").asText()) {
      case "set" -> List.of(entry);
      case "map" ->
          list.path("x-kubernetes-list-map-keys")
              .valueStream()
              .map(JsonNode::asText)
              .map(name ->
                  entry.hasNonNull(name)
                      ? entry.path(name)
                      : fieldOf(list.path("items"), name).path("default"))
              .toList();
      default -> List.of();
    };
  }

  /**
   * The value as the server stores it: with defaults, and without nulls and unknown fields. It
   * shares with the given value what the schema does not describe.
   */
  static JsonNode stored(JsonNode value, JsonNode schema) {
    if (value instanceof ArrayNode list && schema.has("items")) {
      ArrayNode copy = list.arrayNode(list.size());
      list.forEach(item -> copy.add(stored(item, schema.path("items"))));
      return copy;
    }
    if (value instanceof ObjectNode map
        && (schema.has("properties") || schema.has("additionalProperties"))) {
      return storedMap(map, schema);
    }
    return value.isIntegralNumber() && schema.path("type").asText().equals("number")
        ? DoubleNode.valueOf(value.asDouble())
        : value;
  }

  private static JsonNode storedMap(ObjectNode map, JsonNode schema) {
    ObjectNode copy = map.objectNode();
    boolean keepsAll =
        keepsUnknownFields(schema) || schema.path("x-kubernetes-embedded-resource").asBoolean();
    for (Map.Entry<String, JsonNode> entry : map.properties()) {
      JsonNode field = fieldOf(schema, entry.getKey());
      if (!entry.getValue().isNull() && (keepsAll || !field.isMissingNode())) {
        copy.set(entry.getKey(), stored(entry.getValue(), field));
      }
    }
    for (Map.Entry<String, JsonNode> field : schema.path("properties").properties()) {
      if (field.getValue().has("default") && !copy.has(field.getKey())) {
        copy.set(field.getKey(), stored(field.getValue().path("default"), field.getValue()));
      }
    }
    return copy;
  }
}
