package dev.weir.e2e.sharing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The {@link Samples}, with empty values in random fields. The fields come from the API server's
 * OpenAPI, not from Weir's table, and an edit is kept if the server would create the object. {@code
 * -Dweir.seed} picks them.
 */
public final class RandomManifests {
  public static final long SEED = Long.getLong("weir.seed", 1);
  private static final Set<String> UNTOUCHED =
      Set.of(
          "/apiVersion",
          "/kind",
          "/status",
          "/metadata",
          "/metadata/labels",
          "/metadata/managedFields",
          "/metadata/name",
          "/metadata/namespace");
  private static final int MOST_EDITS = 40;

  private final Kube kube;
  private final OpenApi openApi;
  private final Random random = new Random(SEED);

  /** Takes a cluster that has been {@linkplain #prepare prepared}, and has none of the objects. */
  public RandomManifests(Kube kube) {
    this.kube = kube;
    this.openApi = new OpenApi(kube);
  }

  public static void prepare(Kube kube) {
    kube.apply("", Samples.SURROUNDINGS);
  }

  /** By name. Each call gives the same objects, with other empty fields and another label. */
  public Map<String, ObjectNode> next(String label) {
    Map<String, ObjectNode> manifests = new TreeMap<>();
    for (String sample : Samples.ALL.lines().toList()) {
      String[] words = sample.split(" ", 3);
      String name = "object-" + manifests.size();
      String namespace = words[1].matches("LimitRange|ResourceQuota") ? "limited" : "random";
      String yaml =
          "{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: %s, labels: {round: %s}}, %s}"
              .formatted(words[0], words[1], name, namespace, label, words[2]);
      manifests.put(name, withEmptyFields((ObjectNode) Json.yaml(yaml)));
    }
    return manifests;
  }

  static String kindOf(JsonNode manifest) {
    return manifest.path("apiVersion").asText() + "/" + manifest.path("kind").asText();
  }

  private ObjectNode withEmptyFields(ObjectNode sample) {
    if (!isValid(sample)) {
      throw new AssertionError("the API server refuses the sample " + sample);
    }
    JsonNode schema = openApi.schemaOf(kindOf(sample));
    ObjectNode manifest = sample;
    int rounds = Math.min(MOST_EDITS, editsOf(sample, schema, "").size() / 2);
    for (int round = 0; round < rounds; round++) {
      List<Consumer<ObjectNode>> edits = editsOf(manifest, schema, "");
      ObjectNode edited = manifest.deepCopy();
      edits.get(random.nextInt(edits.size())).accept(edited);
      manifest = isValid(edited) ? edited : manifest;
    }
    return manifest;
  }

  private List<Consumer<ObjectNode>> editsOf(JsonNode node, JsonNode property, String pointer) {
    JsonNode schema = openApi.resolve(property);
    List<Consumer<ObjectNode>> edits = new ArrayList<>();
    if (node.isArray()) {
      edits.add(root -> ((ArrayNode) root.at(pointer)).addNull());
      for (int i = 0; i < node.size(); i++) {
        edits.addAll(editsOf(node.get(i), schema.path("items"), pointer + "/" + i));
      }
    } else if (node.isObject() && schema.has("additionalProperties")) {
      edits.add(root -> root.withObject(pointer).putNull("cpu"));
    } else if (node.isObject()) {
      schema
          .path("properties")
          .forEachEntry((name, child) -> {
            String below = pointer + "/" + name;
            if (!UNTOUCHED.contains(below)) {
              edits.add(root -> root.withObject(pointer).set(name, emptyValueOf(child)));
            }
            edits.addAll(editsOf(node.path(name), child, below));
          });
    }
    return edits;
  }

  private JsonNode emptyValueOf(JsonNode property) {
    return random.nextInt(3) == 0
        ? NullNode.getInstance()
        : Json.parse(
            switch (openApi.resolve(property).path("type").asText()) {
              case "string" -> "\"\"";
              case "boolean" -> "false";
              case "array" -> "[]";
              case "object" -> "{}";
              default -> "0";
            });
  }

  private boolean isValid(ObjectNode manifest) {
    // The server fills in a Job's empty selector, and then refuses the same manifest from anybody.
    if (kindOf(manifest).equals("batch/v1/Job") && manifest.at("/spec/selector").isObject()) {
      return false;
    }
    String path = kube.path(kindOf(manifest), manifest.at("/metadata/namespace").asText());
    return kube.send("POST", path + "?dryRun=All", "application/json", manifest.toString())
            .statusCode()
        == 201;
  }
}
