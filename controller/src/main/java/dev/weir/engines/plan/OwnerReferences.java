package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the garbage collector would delete with an object. Kubernetes has no query for that,
 * so this lists the few kinds that matter and follows their owner references upwards: from a claim
 * to its StatefulSet, and on to the database resource that made it.
 */
final class OwnerReferences {
  private static final List<String> VOLUMES =
      List.of("/PersistentVolumeClaim", "/PersistentVolume");

  /** Only an operator makes these for an object, so they are looked for under custom resources. */
  private static final List<String> CONTAINERS =
      List.of(
          "/Namespace",
          "apiextensions.k8s.io/CustomResourceDefinition",
          "kustomize.toolkit.fluxcd.io/Kustomization",
          "helm.toolkit.fluxcd.io/HelmRelease");

  private final ObjectReader cluster;
  private final Map<String, Map<ObjectId, List<ObjectId>>> byKindAndNamespace = new HashMap<>();

  /** An owner that could not be read, and so may belong to any object. */
  private ObjectReader.@Nullable UnreadableException gap;

  OwnerReferences(ObjectReader cluster) {
    this.cluster = cluster;
  }

  /** The dependents of an object, at any depth, that hold data or contain other objects. */
  List<ObjectId> dependentsOf(ObjectId id) {
    List<ObjectId> dependents =
        Stream.concat(VOLUMES.stream(), id.isBuiltIn() ? Stream.empty() : CONTAINERS.stream())
            .flatMap(kind ->
                byKindAndNamespace
                    .computeIfAbsent(
                        kind + "/" + id.namespace(), _ -> byAncestor(kind, id.namespace()))
                    .getOrDefault(id, List.of())
                    .stream())
            .toList();
    if (dependents.isEmpty() && gap != null) {
      throw gap;
    }
    return dependents;
  }

  private Map<ObjectId, List<ObjectId>> byAncestor(String groupAndKind, String namespace) {
    String[] parts = groupAndKind.split("/", -1);
    Map<ObjectId, List<ObjectId>> dependents = new HashMap<>();
    // A namespaced object can own nothing outside its namespace.
    if (namespace.isEmpty() || !ClusterScoped.isBuiltIn(parts[0], parts[1])) {
      for (JsonNode object : cluster.list(parts[0], parts[1], namespace)) {
        Set<ObjectId> ancestors = new HashSet<>();
        addAncestors(object, ancestors);
        ancestors.forEach(
            id -> dependents.computeIfAbsent(id, _ -> new ArrayList<>()).add(ObjectId.of(object)));
      }
    }
    return dependents;
  }

  private void addAncestors(JsonNode object, Set<ObjectId> ancestors) {
    for (JsonNode reference : object.at("/metadata/ownerReferences")) {
      ObjectId id =
          new ObjectId(
              ObjectId.groupOf(reference.path("apiVersion").asText()),
              reference.path("kind").asText(),
              object.at("/metadata/namespace").asText(),
              reference.path("name").asText());
      // A claim that a Pod owns is an ephemeral volume, which goes at every restart.
      if (!id.is("", "Pod")) {
        // Whether the owner has a namespace is not known yet, so it answers to both ids.
        boolean isNew = ancestors.add(id);
        ancestors.add(id.inNamespace(""));
        try {
          if (isNew) {
            cluster.get(id).ifPresent(owner -> addAncestors(owner, ancestors));
          }
        } catch (ObjectReader.UnreadableException e) {
          gap = e;
        }
      }
    }
  }
}
