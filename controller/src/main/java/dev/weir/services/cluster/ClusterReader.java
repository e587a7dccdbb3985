package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.values.manifest.ObjectId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads a real cluster for one plan. Each object, list and kind is asked for once. */
public final class ClusterReader implements ObjectReader {
  private final KubeClient kube;
  private final Map<String, Optional<ResourceType>> types = new ConcurrentHashMap<>();
  private final Map<String, Boolean> unserved = new ConcurrentHashMap<>();
  private final Map<ObjectRef, Optional<ObjectNode>> objects = new ConcurrentHashMap<>();
  private final Map<Query, Optional<List<JsonNode>>> lists = new ConcurrentHashMap<>();

  public ClusterReader(KubeClient kube) {
    this.kube = kube;
  }

  /** The object's address at whichever version is served now, without a namespace that it lacks. */
  public Optional<ObjectRef> refOf(ObjectId id) {
    return typeOf(id.group(), id.kind())
        .filter(type -> !type.namespaced() || !id.namespace().isEmpty())
        .map(type -> type.ref(id.namespace(), id.name()));
  }

  /** Takes a state that was read by other means. */
  public void saw(ObjectRef ref, Optional<ObjectNode> live) {
    types.putIfAbsent(ref.type().group() + "/" + ref.type().kind(), Optional.of(ref.type()));
    objects.put(ref, live);
  }

  /** Reads an object through another client, unless it has been read. */
  public Optional<ObjectNode> getAs(KubeClient client, ObjectRef ref) {
    Optional<ObjectNode> live = objects.get(ref);
    if (live == null) {
      live = client.get(ref);
      saw(ref, live);
    }
    return live;
  }

  @Override
  public Optional<ObjectNode> get(ObjectId id) {
    try {
      return refOf(id).flatMap(ref -> getAs(kube, ref));
    } catch (KubeException refusal) {
      throw isUnreadable(id, refusal) ? new UnreadableException(id.toString(), refusal) : refusal;
    }
  }

  @Override
  public boolean isUnserved(String group, String kind) {
    return typeOf(group, kind).isEmpty()
        && !ObjectId.isBuiltIn(group)
        && unserved.computeIfAbsent(group + "/" + kind, _ -> hasCrd(group, kind));
  }

  /** A CRD that was never established has no objects. */
  private boolean hasCrd(String group, String kind) {
    try {
      return list(ResourceType.CRD, "").stream()
          .map(ObjectId::of)
          .filter(crd -> crd.name().endsWith("." + group))
          .flatMap(crd -> get(crd).stream())
          .filter(crd ->
              crd.at("/spec/group").asText().equals(group)
                  && crd.at("/spec/names/kind").asText().equals(kind))
          .flatMap(crd -> crd.at("/status/conditions").valueStream())
          .anyMatch(condition ->
              condition.path("type").asText().equals("Established")
                  && condition.path("status").asText().equals("True"));
    } catch (UnreadableException _) {
      return true;
    }
  }

  @Override
  public List<JsonNode> list(String group, String kind, String namespace) {
    if (isUnserved(group, kind)) {
      throw new UnreadableException("the kind " + kind + ", which is not served,", null);
    }
    return typeOf(group, kind).map(type -> list(type, namespace)).orElse(List.of());
  }

  /** Whole objects of a kind. None if the kind is not served, or may not be listed. */
  public List<JsonNode> listWhole(
      String apiVersion, String kind, String namespace, String selector) {
    return types
        .computeIfAbsent(apiVersion + "/" + kind, _ -> kube.discovery().find(apiVersion, kind))
        .flatMap(type -> listed(Query.all(type, namespace).labelled(selector)))
        .orElse(List.of());
  }

  @Override
  public List<JsonNode> contentsOf(String namespace) {
    Set<String> seen = new HashSet<>();
    List<ResourceType> kinds =
        kube.discovery().all().stream()
            // Metrics are computed, and events are many and never matter.
            .filter(type ->
                type.namespaced()
                    && !type.group().endsWith("metrics.k8s.io")
                    && !type.kind().equals("Event"))
            .filter(type -> seen.add(type.group() + "/" + type.kind()))
            .toList();
    Parallel.Results<List<JsonNode>> contents = Parallel.map(kinds, type -> list(type, namespace));
    if (!contents.failures().isEmpty()) {
      throw contents.failures().getFirst();
    }
    return contents.values().stream().flatMap(List::stream).toList();
  }

  private List<JsonNode> list(ResourceType type, String namespace) {
    return listed(Query.all(type, namespace).onlyMetadata())
        .orElseThrow(() -> new UnreadableException("the list of " + type.plural(), null));
  }

  private Optional<List<JsonNode>> listed(Query query) {
    Optional<List<JsonNode>> found = lists.get(query);
    if (found == null) {
      found = tryList(query);
      lists.put(query, found);
    }
    return found;
  }

  private Optional<List<JsonNode>> tryList(Query query) {
    try {
      return Optional.of(List.copyOf(kube.list(query)));
    } catch (KubeException refusal) {
      // Some kinds can only be created, such as reviews.
      if (refusal.isNotFound() || refusal.code() == 405) {
        return Optional.of(List.of());
      }
      if (isUnreadable(new ObjectId(query.type().group(), query.type().kind(), "", ""), refusal)) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  /**
   * A custom kind may depend on a webhook or a server that is down, which must not stop all prunes.
   */
  private static boolean isUnreadable(ObjectId id, KubeException refusal) {
    return refusal.isForbidden() || (refusal.code() >= 500 && !id.isBuiltIn());
  }

  private Optional<ResourceType> typeOf(String group, String kind) {
    // The core group has one version, which no CRD can change.
    return types.computeIfAbsent(
        group + "/" + kind,
        _ ->
            group.isEmpty()
                ? kube.discovery().find("v1", kind)
                : kube.discovery().findAnyVersion(group, kind));
  }
}
