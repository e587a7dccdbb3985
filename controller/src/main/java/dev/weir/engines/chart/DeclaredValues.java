package dev.weir.engines.chart;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a chart's values.yaml and schema, and those of its subcharts, say of one place in the
 * values.
 *
 * @param subcharts those whose values are right below this place
 */
record DeclaredValues(List<JsonNode> defaults, List<Schema> schemas, List<Chart> subcharts) {
  /** A part of a schema, and the document in which its references are looked up. */
  record Schema(JsonNode part, JsonNode document) {}

  static DeclaredValues of(Chart chart) {
    return new DeclaredValues(List.of(), List.of(), List.of()).plus(chart);
  }

  DeclaredValues plusDefaults(JsonNode more) {
    return new DeclaredValues(
        Stream.concat(defaults.stream(), Stream.of(more)).toList(), schemas, subcharts);
  }

  private DeclaredValues plus(Chart chart) {
    List<Schema> all = new ArrayList<>(schemas);
    chart
        .schema()
        .ifPresent(schema -> {
          JsonNode document = CompiledSchema.parse(schema.data());
          expand(document, document, identitySet(), all);
        });
    return new DeclaredValues(defaults, all, Subcharts.underLocalNames(chart))
        .plusDefaults(chart.values());
  }

  Set<String> keys() {
    Set<String> keys = new HashSet<>();
    Stream.concat(defaults.stream(), schemas.stream().map(one -> one.part().path("properties")))
        .forEach(map -> map.fieldNames().forEachRemaining(keys::add));
    return keys;
  }

  /** Whether the schema describes keys that it does not name, or has parts that are elsewhere. */
  boolean isOpen() {
    return schemas.stream()
        .map(Schema::part)
        .anyMatch(part ->
            !part.path("additionalProperties").isEmpty()
                || part.has("patternProperties")
                || !part.path("$ref").asText("#/").startsWith("#/"));
  }

  DeclaredValues below(String key) {
    List<Schema> parts = new ArrayList<>();
    Set<JsonNode> seen = identitySet();
    for (Schema schema : schemas) {
      JsonNode part = schema.part();
      Stream.of(
              part.path("properties").path(key),
              part.path("additionalProperties"),
              part.path("items"))
          .forEach(child -> expand(child, schema.document(), seen, parts));
      part.path("patternProperties")
          .forEach(child -> expand(child, schema.document(), seen, parts));
    }
    DeclaredValues below =
        new DeclaredValues(
            defaults.stream()
                .flatMap(node -> node.isArray() ? node.valueStream() : Stream.of(node.path(key)))
                .filter(JsonNode::isContainerNode)
                .toList(),
            parts,
            List.of());
    return subcharts.stream()
        .filter(subchart -> subchart.name().equals(key))
        .findFirst()
        .map(below::plus)
        .orElse(below);
  }

  /** Adds a part with all that it refers to or chooses from. */
  private static void expand(
      JsonNode part, JsonNode document, Set<JsonNode> seen, List<Schema> into) {
    if (!part.isObject() || !seen.add(part)) {
      return;
    }
    into.add(new Schema(part, document));
    String reference = part.path("$ref").asText();
    if (reference.startsWith("#/")) {
      expand(document.at(reference.substring(1)), document, seen, into);
    }
    Stream.concat(
            Stream.of("allOf", "anyOf", "oneOf").flatMap(key -> part.path(key).valueStream()),
            Stream.of("if", "then", "else").map(part::path))
        .forEach(other -> expand(other, document, seen, into));
  }

  private static Set<JsonNode> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
