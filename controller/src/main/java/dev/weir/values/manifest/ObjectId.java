package dev.weir.values.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/**
 * The identity of an object, whatever its API version.
 *
 * @param group empty for the core group
 * @param namespace empty for a cluster-scoped object
 */
public record ObjectId(String group, String kind, String namespace, String name) {
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "admissionregistration",
          "apiextensions",
          "certificates",
          "coordination",
          "discovery",
          "flowcontrol.apiserver",
          "networking",
          "node",
          "rbac.authorization",
          "resource",
          "scheduling",
          "storage");

  public static ObjectId of(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    return new ObjectId(
        groupOf(object.path("apiVersion").asText("")),
        object.path("kind").asText(""),
        metadata.path("namespace").asText(""),
        metadata.path("name").asText(""));
  }

  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  public static String versionOf(String apiVersion) {
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }

  public boolean is(String group, String kind) {
    return this.group.equals(group) && this.kind.equals(kind);
  }

  public boolean isCrd() {
    return is("apiextensions.k8s.io", "CustomResourceDefinition");
  }

  /** Whether its kind is one of Kubernetes' own, not a custom resource. */
  public boolean isBuiltIn() {
    return isBuiltIn(group);
  }

  public static boolean isBuiltIn(String group) {
    return !group.contains(".") || BUILT_IN_GROUPS.contains(group.replace(".k8s.io", ""));
  }

  public ObjectId inNamespace(String namespace) {
    return new ObjectId(group, kind, namespace, name);
  }

  /** As Flux names an object in events: {@code Kind/namespace/name} or {@code Kind/name}. */
  @Override
  public String toString() {
    return kind + "/" + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
