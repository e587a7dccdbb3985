package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.LabelSelector;
import java.util.function.Predicate;

/**
 * Which objects of a kind to list or watch.
 *
 * @param namespace empty for all
 * @param name empty for all
 * @param labelSelector empty for all
 */
public record Query(
    ResourceType type, String namespace, String name, String labelSelector, boolean metadataOnly) {
  public static Query all(ResourceType type, String namespace) {
    return new Query(type, namespace, "", "", false);
  }

  public Query labelled(String selector) {
    return new Query(type, namespace, name, selector, metadataOnly);
  }

  public Query named(String only) {
    return new Query(type, namespace, only, labelSelector, metadataOnly);
  }

  public Query onlyMetadata() {
    return new Query(type, namespace, name, labelSelector, true);
  }

  String fieldSelector() {
    return name.isEmpty() ? "" : "metadata.name=" + name;
  }

  /** Tells whether the server would answer with an object. */
  Predicate<JsonNode> matcher() {
    LabelSelector selector = LabelSelector.parse(labelSelector);
    return object ->
        (namespace.isEmpty() || namespace.equals(object.at("/metadata/namespace").asText()))
            && (name.isEmpty() || name.equals(object.at("/metadata/name").asText()))
            && selector.matches(object.at("/metadata/labels"));
  }

  String accept(String metadataKind) {
    return metadataOnly
        ? "application/json;as=" + metadataKind + ";g=meta.k8s.io;v=v1,application/json"
        : "application/json";
  }
}
