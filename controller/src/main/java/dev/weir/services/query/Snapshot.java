package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Flux objects and the workloads of a cluster, as far as the caller may list them. */
final class Snapshot {
  static final List<String> WORKLOADS =
      List.of("Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch");

  /** The bulk of an object, of which no verdict needs anything. */
  private static final Set<String> UNNEEDED =
      Set.of("fieldsV1", "template", "values", "postRenderers", "patches", "postBuild");

  /** An object; of a healthy workload only the name, unless it runs a controller. */
  record Entry(ObjectId id, Optional<JsonNode> json) {
    static Entry of(ObjectNode object) {
      ObjectId id = ObjectId.of(object);
      boolean isDull =
          id.isBuiltIn()
              && !Controllers.isOne(object)
              && HealthRules.BUILT_IN.assess(object, Instant.now()).isCurrent();
      return new Entry(id, isDull ? Optional.empty() : Optional.of(object));
    }

    /** For an object that came whole, and is to be kept. */
    static Entry trimmed(ObjectNode object) {
      trim(object);
      return of(object);
    }

    private static void trim(JsonNode node) {
      if (node instanceof ObjectNode map) {
        map.properties()
            .removeIf(
                field -> UNNEEDED.contains(field.getKey()) && field.getValue().isContainerNode());
      }
      node.forEach(Entry::trim);
    }
  }

  /**
   * The answer for one kind.
   *
   * @param query empty if even the caller's namespace was refused
   */
  record Listing(ResourceType type, Optional<Query> query, Collection<Entry> entries) {}

  private final List<Listing> listings;
  private final Map<String, String> namespaceByKind = new HashMap<>();
  private final Map<ObjectId, Entry> entries = new HashMap<>();

  Snapshot(List<Listing> listings) {
    this.listings = listings;
    for (Listing listing : listings) {
      listing
          .query()
          .ifPresent(query -> namespaceByKind.put(Kinds.nameOf(listing.type()), query.namespace()));
      listing.entries().forEach(entry -> entries.put(entry.id(), entry));
    }
  }

  /**
   * Lists every kind in the whole cluster, since an object's cause may lie in any namespace.
   *
   * @param ownNamespace where to list a kind instead, if that is forbidden
   */
  static Snapshot read(KubeClient kube, Kinds kinds, String ownNamespace, boolean withWorkloads) {
    List<ResourceType> types = new ArrayList<>(kinds.ofFlux());
    if (types.isEmpty()) {
      throw new WeirException(
          "neither Weir nor Flux is installed at " + kube.server() + "; choose another --context");
    }
    if (withWorkloads) {
      WORKLOADS.forEach(kind -> kinds.exactly(kind).ifPresent(types::add));
    }
    List<Listing> listings =
        new ArrayList<>(Parallel.map(types, type -> list(kube, type, ownNamespace)).orThrow());
    if (listings.stream().allMatch(each -> each.query().isEmpty() || isWorkload(each.type()))) {
      throw new WeirException(
          "you may list Flux's objects neither in the whole cluster nor in the namespace \"%s\"; name yours with -n"
              .formatted(ownNamespace));
    }
    List<ResourceType> instances =
        instanceKindsOf(listings).stream().flatMap(kind -> kinds.exactly(kind).stream()).toList();
    listings.addAll(Parallel.map(instances, type -> list(kube, type, ownNamespace)).orThrow());
    return new Snapshot(listings);
  }

  /** The kinds that the Stacks among some listings define. */
  static Set<String> instanceKindsOf(List<Listing> listings) {
    return listings.stream()
        .filter(listing -> listing.type().kind().equals("Stack"))
        .flatMap(listing -> listing.entries().stream())
        .flatMap(entry -> entry.json().stream())
        .map(stack -> stack.at("/status/instanceKind").asText(""))
        .collect(Collectors.toSet());
  }

  private static boolean isWorkload(ResourceType type) {
    return ObjectId.isBuiltIn(type.group());
  }

  private static Listing list(KubeClient kube, ResourceType type, String ownNamespace) {
    for (String namespace : type.namespaced() ? List.of("", ownNamespace) : List.of("")) {
      Query query = Query.all(type, namespace);
      try {
        return new Listing(type, Optional.of(query), kube.listCached(query, UNNEEDED, Entry::of));
      } catch (KubeException e) {
        if (e.isNotFound()) {
          // Its CRD has just been deleted.
          return new Listing(type, Optional.of(query), List.of());
        }
        if (!e.isForbidden()) {
          throw e;
        }
      }
    }
    return new Listing(type, Optional.empty(), List.of());
  }

  List<Listing> listings() {
    return listings;
  }

  /** In the order of their names, so that the same cluster gives the same report. */
  List<FluxObject> objects() {
    Map<String, FluxObject> sorted = new TreeMap<>();
    whole(false).forEach(object -> sorted.put(object.id() + " " + object.id().group(), object));
    return List.copyOf(sorted.values());
  }

  /** The unhealthy ones, and those that run a controller. */
  List<JsonNode> notableWorkloads() {
    return whole(true).map(FluxObject::json).toList();
  }

  private Stream<FluxObject> whole(boolean isBuiltIn) {
    return entries.values().stream()
        .filter(entry -> entry.json().isPresent() && entry.id().isBuiltIn() == isBuiltIn)
        .map(entry -> new FluxObject(entry.id(), entry.json().orElseThrow()));
  }

  Optional<FluxObject> find(ObjectId id) {
    return Optional.ofNullable(entries.get(id))
        .flatMap(Entry::json)
        .map(json -> new FluxObject(id, json));
  }

  boolean lacks(ObjectId id) {
    if (entries.containsKey(id)) {
      return false;
    }
    String listed = namespaceByKind.get(id.kind() + "." + id.group());
    return listed != null && (listed.isEmpty() || listed.equals(id.namespace()));
  }

  /** What the caller's rights have kept out of it. */
  List<String> gaps() {
    Map<String, List<String>> kindsByGap = new TreeMap<>();
    for (Listing listing : listings) {
      String gap =
          listing
              .query()
              .map(query ->
                  query.namespace().isEmpty()
                      ? ""
                      : "You may list these only in " + query.namespace())
              .orElse("You may not list these, so they are left out");
      kindsByGap.computeIfAbsent(gap, _ -> new ArrayList<>()).add(listing.type().plural());
    }
    kindsByGap.remove("");
    return kindsByGap.entrySet().stream()
        .map(gap -> gap.getKey() + ": " + String.join(", ", gap.getValue()) + ".")
        .toList();
  }
}
