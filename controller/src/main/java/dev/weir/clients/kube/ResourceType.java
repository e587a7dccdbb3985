package dev.weir.clients.kube;

import dev.weir.api.meta.ApiKind;
import dev.weir.engines.dependency.KnownKind;
import java.util.ArrayList;
import java.util.List;

/** A kind at one version, with what it takes to address it. */
public record ResourceType(
    String group, String version, String kind, String plural, boolean namespaced) {
  public static final ResourceType CONFIG_MAP = core("ConfigMap", "configmaps");
  public static final ResourceType SECRET = core("Secret", "secrets");
  public static final ResourceType EVENT = core("Event", "events");
  public static final ResourceType SERVICE_ACCOUNT = core("ServiceAccount", "serviceaccounts");

  public static final ResourceType LEASE =
      new ResourceType("coordination.k8s.io", "v1", "Lease", "leases", true);
  public static final ResourceType CRD =
      new ResourceType(
          "apiextensions.k8s.io",
          "v1",
          "CustomResourceDefinition",
          "customresourcedefinitions",
          false);

  public static ResourceType of(ApiKind<?> kind) {
    return new ResourceType(
        kind.group(), kind.version(), kind.kind(), kind.plural(), kind.namespaced());
  }

  private static ResourceType core(String kind, String plural) {
    return new ResourceType("", "v1", kind, plural, true);
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  public KnownKind asKnownKind() {
    return new KnownKind(group, version, kind, namespaced);
  }

  /** The address of an object; the namespace is dropped if the kind has none. */
  public ObjectRef ref(String namespace, String name) {
    return new ObjectRef(this, namespaced ? namespace : "", name);
  }

  List<String> path(String namespace) {
    List<String> path =
        new ArrayList<>(
            group.isEmpty() ? List.of("api", version) : List.of("apis", group, version));
    if (namespaced && !namespace.isEmpty()) {
      path.addAll(List.of("namespaces", namespace));
    }
    path.add(plural);
    return path;
  }
}
