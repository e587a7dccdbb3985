package dev.weir.features.preview;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.chart.Capabilities;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.release.ReleaseRenderer;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.Manifest;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The kinds that a cluster has. It keeps every CRD that a walk has met, for a chart that renders a
 * CRD only while the cluster lacks it would otherwise never come to rest.
 */
final class Kinds {
  private static final Set<String> BUILT_IN_GROUPS =
      Set.of(
          "",
          "apps",
          "batch",
          "autoscaling",
          "policy",
          "networking.k8s.io",
          "rbac.authorization.k8s.io");

  private record Definition(Manifest crd, Address firstOwner) {}

  private final Settings settings;
  private final Map<Address, Definition> definitions = new LinkedHashMap<>();
  private final Set<String> clusterScoped = new HashSet<>();

  Kinds(Settings settings) {
    this.settings = settings;
    settings.cluster().stream()
        .flatMap(cluster -> cluster.types().stream())
        .filter(type -> !type.namespaced())
        .forEach(type -> clusterScoped.add(type.group() + "/" + type.kind()));
  }

  /** Those of the cluster, if one is read. */
  List<KnownKind> served() {
    return settings.cluster().stream()
        .flatMap(cluster -> cluster.types().stream())
        .map(ResourceType::asKnownKind)
        .toList();
  }

  /** Call it only between rounds. */
  void learn(Address owner, Address address, RenderedObject item) {
    if (address.id().isCrd()) {
      definitions.putIfAbsent(
          address, new Definition(new Manifest(item.body(), item.origin()), owner));
      JsonNode spec = item.body().path("spec");
      if (spec.path("scope").asText().equals("Cluster")) {
        clusterScoped.add(spec.path("group").asText() + "/" + spec.at("/names/kind").asText());
      }
    }
  }

  Capabilities capabilitiesFor(Address owner, String cluster) {
    return ReleaseRenderer.withCrds(
        settings.capabilities(),
        definitions.entrySet().stream()
            .filter(entry ->
                entry.getKey().cluster().equals(cluster)
                    && !entry.getValue().firstOwner().equals(owner))
            .map(entry -> entry.getValue().crd())
            .toList());
  }

  /**
   * The object in the namespace where the server would put it. An unknown kind counts as
   * namespaced.
   */
  RenderedObject place(RenderedObject item, String defaultNamespace) {
    ObjectId id = item.id();
    if (ClusterScoped.isBuiltIn(id.group(), id.kind())
        || clusterScoped.contains(id.group() + "/" + id.kind())) {
      return item.inNamespace("");
    }
    return id.namespace().isEmpty() ? item.inNamespace(defaultNamespace) : item;
  }

  static boolean surelyNeedsNamespace(ObjectId id) {
    return (BUILT_IN_GROUPS.contains(id.group()) || id.group().endsWith(".fluxcd.io"))
        && !ClusterScoped.isBuiltIn(id.group(), id.kind());
  }
}
