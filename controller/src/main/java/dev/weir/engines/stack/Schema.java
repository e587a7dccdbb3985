package dev.weir.engines.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.memory.MemoryMeter;
import dev.weir.values.yaml.Yaml;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A part of a child kind's OpenAPI schema.
 *
 * @param components the named schemas that a {@code $ref} may point to
 */
public record Schema(JsonNode node, JsonNode components) {
  static final String KEEP_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
  static final String INT_OR_STRING = "x-kubernetes-int-or-string";
  static final String RULES = "x-kubernetes-validations";

  /** Not {@code default}, which would hide the values of a class and of the folder. */
  private static final List<String> CARRIED =
      List.of(
          "type",
          "description",
          "format",
          "enum",
          "pattern",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "minLength",
          "maxLength",
          "minItems",
          "maxItems",
          "maxProperties");

  /**
   * A CRD says nothing of its objects' metadata. This is not counted, since a class that runs out
   * of granted memory while it loads can never be used again.
   */
  private static final JsonNode METADATA =
      MemoryMeter.uncounted(() ->
          Yaml.KUBECTL.first(
              """
              type: object
              properties:
                name: {type: string}
                namespace: {type: string}
                labels: {type: object, additionalProperties: {type: string, maxLength: 63}}
                annotations: {type: object, additionalProperties: {type: string}}
                finalizers: {type: array, items: {type: string}}
              """,
              "metadata"));

  /** Finds the schemas of kinds. */
  public interface Source {
    Schema of(String apiVersion, String kind);
  }

  static ObjectNode anything() {
    return Values.map().put(KEEP_UNKNOWN, true);
  }

  /**
   * What a value must be to be written at a path, fit for a CRD; empty if there is no such field.
   */
  Optional<ObjectNode> at(ValuePath path) {
    JsonNode field = node;
    List<ValuePath.Step> steps = path.steps();
    if (path.startsWith("metadata")) {
      field = METADATA;
      steps = steps.subList(1, steps.size());
    }
    for (ValuePath.Step step : steps) {
      JsonNode parent = resolved(field);
      field =
          step instanceof ValuePath.Field(String name)
              ? (parent.path("properties").has(name)
                  ? parent.path("properties").path(name)
                  : parent.path("additionalProperties"))
              : parent.path("items");
      if (!field.isObject()) {
        return isOpen(parent) ? Optional.of(anything()) : Optional.empty();
      }
    }
    return Optional.of(structural(field, false, new HashSet<>()));
  }

  /** A map is merged into the folder's, so it need be complete only within a list. */
  private ObjectNode structural(JsonNode field, boolean inList, Set<String> enclosing) {
    String reference = referenceOf(field);
    if (!reference.isEmpty() && !enclosing.add(reference)) {
      return anything();
    }
    JsonNode source = resolved(field);
    ObjectNode schema = Values.map();
    CARRIED.stream()
        .filter(source::has)
        .forEach(key -> schema.set(key, source.get(key).deepCopy()));
    if (field.has("description")) {
      schema.set("description", field.get("description"));
    }
    if (source.path(INT_OR_STRING).asBoolean()
        || source.path("format").asText().equals("int-or-string")
        || reference.endsWith(".Quantity")) {
      schema.put(INT_OR_STRING, true).remove(List.of("type", "format"));
    } else if (isOpen(source)) {
      schema.put(KEEP_UNKNOWN, true);
    }
    source
        .path("properties")
        .forEachEntry((name, member) ->
            schema
                .withObjectProperty("properties")
                .set(name, structural(member, inList, enclosing)));
    if (source.path("additionalProperties").isObject()) {
      schema.set(
          "additionalProperties",
          structural(source.path("additionalProperties"), inList, enclosing));
    }
    if (source.has("items")) {
      schema.set("items", structural(source.path("items"), true, enclosing));
    }
    if (inList) {
      source
          .path("required")
          .valueStream()
          .filter(name -> !hasDefault(source.path("properties").path(name.asText())))
          .forEach(name -> schema.withArrayProperty("required").add(name));
    }
    if (List.of("string", "integer", "number", "boolean").contains(schema.path("type").asText())) {
      source
          .path(RULES)
          .valueStream()
          .filter(rule -> !rule.toString().contains("oldSelf"))
          .forEach(rule -> schema.withArrayProperty(RULES).add(rule));
    }
    enclosing.remove(reference);
    return schema;
  }

  /** Built-in kinds give the zero value as the default of a field that must be set. */
  private static boolean hasDefault(JsonNode schema) {
    return !List.of("", "0").contains(schema.path("default").asText(""));
  }

  private static boolean isOpen(JsonNode schema) {
    return !schema.has("type")
        || schema.path(KEEP_UNKNOWN).asBoolean()
        || (schema.path("type").asText().equals("object")
            && !schema.has("properties")
            && !schema.path("additionalProperties").isObject());
  }

  private JsonNode resolved(JsonNode field) {
    String reference = referenceOf(field);
    return reference.isEmpty() ? field : components.path(reference);
  }

  private static String referenceOf(JsonNode field) {
    String reference = field.path("$ref").asText(field.at("/allOf/0/$ref").asText(""));
    return reference.substring(reference.lastIndexOf('/') + 1);
  }
}
