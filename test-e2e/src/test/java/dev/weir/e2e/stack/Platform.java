package dev.weir.e2e.stack;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.LiveObject;
import dev.weir.e2e.harness.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A platform team's packages and kinds, in an API group of one sandbox's own. */
public record Platform(Sandbox sandbox) {
  static final String BEHAVIOR = ".registry/behavior.yaml";

  public String group() {
    return sandbox.namespace() + ".example.com";
  }

  /** Fills in GROUP and NAMESPACE. */
  String fill(String text) {
    return text.replace("GROUP", group()).replace("NAMESPACE", sandbox.namespace());
  }

  public String push(Map<String, String> files) {
    Map<String, String> filled = new HashMap<>(files);
    filled.replaceAll((_, text) -> fill(text));
    return sandbox.push(filled);
  }

  /** A package of the kind Lab whose folder has these objects. */
  public static Map<String, String> lab(String objects, String behavior) {
    return Map.of(
        BEHAVIOR,
        "crd: {apiVersion: GROUP/v1, kind: Lab}\n" + behavior,
        "kustomization.yaml",
        "resources: [objects.yaml]",
        "objects.yaml",
        objects);
  }

  public LiveObject stack(String name, String spec) {
    return sandbox.apply(
        """
        apiVersion: weir.dev/v1alpha1
        kind: Stack
        metadata: {name: %s}
        spec: {interval: 1h, sourceRef: {kind: GitRepository, name: repo}, %s}
        """
            .formatted(name, spec));
  }

  public LiveObject instance(String name, String spec) {
    return sandbox.apply(
        "{apiVersion: %s/v1, kind: Lab, metadata: {name: %s}, spec: {%s}}"
            .formatted(group(), name, spec));
  }

  /** Installs a cluster-scoped kind that stands in for a cloud provider's. */
  void standIn(String kind, String specFields) {
    sandbox
        .apply(
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: %1$ss.%2$s}
            spec:
              group: %2$s
              scope: Cluster
              names: {kind: %3$s, plural: %1$ss}
              versions:
                - name: v1
                  served: true
                  storage: true
                  subresources: {status: {}}
                  schema:
                    openAPIV3Schema:
                      type: object
                      properties:
                        spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {%4$s}}
                        status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            """
                .formatted(kind.toLowerCase(Locale.ROOT), group(), kind, specFields))
        .awaitCondition("Established", "True");
    sandbox.kube().path(group() + "/v1/" + kind, "");
  }

  LiveObject object(String kind, String name) {
    return sandbox.object(group() + "/v1/" + kind, name);
  }

  LiveObject crd(String plural) {
    return sandbox.object("CustomResourceDefinition", plural + "." + group());
  }

  static List<String> childrenOf(JsonNode instance) {
    return instance
        .at("/status/inventory/entries")
        .valueStream()
        .map(entry -> entry.path("id").asText().split("_", -1)[1])
        .toList();
  }
}
