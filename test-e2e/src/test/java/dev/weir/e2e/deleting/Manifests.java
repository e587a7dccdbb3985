package dev.weir.e2e.deleting;

import dev.weir.e2e.harness.LiveObject;
import java.util.Locale;

/**
 * YAML documents that can be joined with {@code +}. {@link Fixture} replaces NAMESPACE with the
 * test's namespace.
 */
final class Manifests {
  /** The API server refuses a Pod without containers. It is written together with the claims. */
  static final String REFUSED = object("v1", "Pod", "refused", "spec: {containers: []}");

  private Manifests() {}

  static String object(String apiVersion, String kind, String name, String fields) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: NAMESPACE}, %s}\n"
        .formatted(apiVersion, kind, name, fields);
  }

  static String configMap(String name) {
    return object("v1", "ConfigMap", name, "");
  }

  static String secret(String name) {
    return object("v1", "Secret", name, "data: {key: dmFsdWU=}");
  }

  static String claim(String name) {
    return object(
        "v1",
        "PersistentVolumeClaim",
        name,
        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}");
  }

  /** A Deployment or a StatefulSet. */
  static String workload(String kind, String name, String moreSpec) {
    return object(
        "apps/v1",
        kind,
        name,
        """
        spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}},
          spec: {containers: [{name: main, image: example.invalid/shop}]}}, %s}
        """
            .formatted(moreSpec)
            .strip());
  }

  /** The Namespace that {@link #inTeam} puts objects in. */
  static String teamNamespace() {
    return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: NAMESPACE-team}}\n";
  }

  static String inTeam(String manifest) {
    return manifest.replaceFirst("namespace: NAMESPACE", "namespace: NAMESPACE-team");
  }

  /** A kind of the test's own API group. {@code schema} adds to its OpenAPI schema. */
  static String crd(String kind, String schema) {
    return """
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: %1$ss.NAMESPACE.example.com}
    spec:
      group: NAMESPACE.example.com
      scope: Namespaced
      names: {kind: %2$s, plural: %1$ss}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, %3$s}}}]
    """
        .formatted(kind.toLowerCase(Locale.ROOT), kind, schema);
  }

  /** An object of a {@link #crd}. */
  static String custom(String kind, String name) {
    return object("NAMESPACE.example.com/v1", kind, name, "");
  }

  static String withMetadata(String manifest, String fields) {
    return manifest.replace("metadata: {name:", "metadata: {" + fields + ", name:");
  }

  static String ownedBy(LiveObject owner, String manifest) {
    return withMetadata(
        manifest,
        "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s', controller: true}]"
            .formatted(
                owner.text("/apiVersion"),
                owner.text("/kind"),
                owner.name(),
                owner.text("/metadata/uid")));
  }

  /** A template that renders only with the value {@code enabled: true}. */
  static String ifEnabled(String manifests) {
    return "{{ if .Values.enabled }}\n" + manifests + "{{ end }}\n";
  }
}
