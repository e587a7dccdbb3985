package dev.weir.e2e.sharing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Kube;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The schemas that an API server publishes for its built-in kinds. */
final class OpenApi {
  private final Map<String, JsonNode> schemas = new HashMap<>();
  private final Map<String, JsonNode> kinds = new TreeMap<>();

  OpenApi(Kube kube) {
    kube.call("GET", "/openapi/v3", "")
        .path("paths")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(path -> path.matches("api/v1|apis/(\\w+|.+\\.k8s\\.io)/v.+"))
        .forEach(path ->
            learn(path.replaceAll("^apis?/", ""), kube.call("GET", "/openapi/v3/" + path, "")));
  }

  /** The kinds that can be applied, such as {@code apps/v1/Deployment}. */
  Set<String> storedKinds() {
    return kinds.keySet();
  }

  JsonNode schemaOf(String kind) {
    return resolve(kinds.get(kind));
  }

  /** The schema that a property refers to, or else the property itself. */
  JsonNode resolve(JsonNode property) {
    String reference = property.path("$ref").asText(property.at("/allOf/0/$ref").asText());
    return schemas.getOrDefault(reference, property);
  }

  private void learn(String apiVersion, JsonNode document) {
    document
        .at("/components/schemas")
        .forEachEntry((name, schema) -> schemas.put("#/components/schemas/" + name, schema));
    document
        .path("paths")
        .forEachEntry((path, operations) -> {
          if (path.endsWith("/{name}") && operations.has("patch")) {
            JsonNode patch = operations.path("patch");
            kinds.put(
                apiVersion + "/" + patch.at("/x-kubernetes-group-version-kind/kind").asText(),
                patch.at("/responses/200/content/application~1json/schema"));
          }
        });
  }
}
