package dev.weir.features.stack;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.stack.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The schemas of children's kinds, read once in a run. */
final class ClusterSchemas implements Schema.Source {
  private final KubeClient kube;
  private final Map<ResourceType, Schema> schemas = new HashMap<>();
  private final Map<String, JsonNode> components = new HashMap<>();

  ClusterSchemas(KubeClient kube) {
    this.kube = kube;
  }

  @Override
  public Schema of(String apiVersion, String kind) {
    return schemas.computeIfAbsent(
        kube.discovery().require(apiVersion, kind),
        type -> fromCrd(type).orElseGet(() -> fromOpenApi(type)));
  }

  /** The server's OpenAPI document lags behind a CRD that is new or has changed. */
  private Optional<Schema> fromCrd(ResourceType type) {
    return kube.get(ResourceType.CRD.ref("", type.plural() + "." + type.group())).stream()
        .flatMap(crd -> crd.at("/spec/versions").valueStream())
        .filter(version -> version.path("name").asText().equals(type.version()))
        .map(
            version -> new Schema(version.at("/schema/openAPIV3Schema"), MissingNode.getInstance()))
        .findFirst();
  }

  private Schema fromOpenApi(ResourceType type) {
    JsonNode all =
        components.computeIfAbsent(
            type.apiVersion(),
            _ ->
                (type.group().isEmpty()
                        ? kube.read("openapi", "v3", "api", type.version())
                        : kube.read("openapi", "v3", "apis", type.group(), type.version()))
                    .at("/components/schemas"));
    JsonNode wanted =
        KubeJson.object()
            .put("group", type.group())
            .put("version", type.version())
            .put("kind", type.kind());
    return new Schema(
        all.valueStream()
            .filter(schema ->
                schema
                    .path("x-kubernetes-group-version-kind")
                    .valueStream()
                    .anyMatch(wanted::equals))
            .findFirst()
            .orElse(MissingNode.getInstance()),
        all);
  }
}
