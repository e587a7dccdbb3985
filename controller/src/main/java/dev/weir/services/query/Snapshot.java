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
import java.util.stream.Stream;

/** The Flux objects and the workloads of a cluster, as far as the caller may list them. */
final class Snapshot {
  static final List<String> WORKLOADS =
      List.of("Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch");

  /** The bulk of an object, of which no verdict needs anything. */
  static final Set<String> UNNEEDED =
      Set.of("fieldsV1", "template", "values", "postRenderers", "patches", "substitute");

  /** An object; of a healthy workload only the name, unless it runs a controller. */
  record Entry(ObjectId id, Optional<FluxObject> object) {
    static Entry of(ObjectNode json) {
      ObjectId id = ObjectId.of(json);
      boolean isDull =
          id.isBuiltIn()
              && !Controllers.isOne(json)
              && HealthRules.BUILT_IN.assess(json, Instant.now()).isCurrent();
      return new Entry(id, isDull ? Optional.empty() : Optional.of(new FluxObject(id, json)));
    }
  }

  /**
   * The answer for one kind.
   *
   * @param query empty if even the caller's namespace was refused
   */
  record Listing(ResourceType type, Optional<Query> query, Collection<Entry> entries) {}

  /** Whether somebody may list a kind in a namespace, or with an empty one in the whole cluster. */
  interface Rights {
    boolean mayList(ResourceType type, String namespace);
  }

  private final List<Listing> listings;
  private final Rights rights;
  private final Map<String, Query> queryByKind = new HashMap<>();
  private final Map<ObjectId, Entry> entries;
  private final List<FluxObject> objects;
  private final List<JsonNode> notableWorkloads;

  Snapshot(List<Listing> listings) {
    this(listings, (_, _) -> true);
  }

  private Snapshot(List<Listing> listings, Rights rights) {
    this.listings = listings;
    this.rights = rights;
    entries = HashMap.newHashMap(listings.stream().mapToInt(each -> each.entries().size()).sum());
    for (Listing listing : listings) {
      listing.query().ifPresent(query -> queryByKind.put(Kinds.nameOf(listing.type()), query));
      listing.entries().forEach(entry -> entries.put(entry.id(), entry));
    }
    objects = whole(listings, false).sorted(FluxObject.IN_ORDER).toList();
    notableWorkloads = whole(listings, true).map(FluxObject::json).toList();
  }

  /**
   * Lists every kind in the whole cluster, since an object's cause may lie in any namespace.
   *
   * @param ownNamespace where to list a kind instead, if that is forbidden
   */
  static Snapshot read(KubeClient kube, Kinds kinds, String ownNamespace, boolean withWorkloads) {
    if (kinds.ofFlux().isEmpty()) {
      throw notInstalled(kube);
    }
    List<Listing> listings =
        new ArrayList<>(
            Parallel.map(typesOf(kinds, withWorkloads), type -> list(kube, type, ownNamespace))
                .orThrow());
    if (isRefused(listings)) {
      throw refusal(ownNamespace);
    }
    listings.addAll(
        Parallel.map(instanceTypesOf(listings, kinds), type -> list(kube, type, ownNamespace))
            .orThrow());
    return new Snapshot(listings);
  }

  static WeirException notInstalled(KubeClient kube) {
    return new WeirException(
        "neither Weir nor Flux is installed at " + kube.server() + "; choose another --context");
  }

  /** Whether none of Flux's kinds could be listed. */
  static boolean isRefused(List<Listing> listings) {
    return listings.stream().allMatch(each -> each.query().isEmpty() || isWorkload(each.type()));
  }

  static KubeException refusal(String ownNamespace) {
    return KubeException.forbidden(
        ownNamespace.isEmpty()
            ? "Flux's objects may not be listed in the whole cluster; grant the account the verbs list and watch on them"
            : "you may list Flux's objects neither in the whole cluster nor in the namespace \"%s\"; name yours with -n"
                .formatted(ownNamespace));
  }

  /** The kinds to list first. */
  static List<ResourceType> typesOf(Kinds kinds, boolean withWorkloads) {
    List<ResourceType> types = new ArrayList<>(kinds.ofFlux());
    if (withWorkloads) {
      WORKLOADS.forEach(kind -> kinds.exactly(kind).ifPresent(types::add));
    }
    return types;
  }

  /** The further kinds that the Stacks among some listings define. */
  static List<ResourceType> instanceTypesOf(List<Listing> listings, Kinds kinds) {
    List<ResourceType> first = typesOf(kinds, true);
    return listings.stream()
        .filter(listing -> listing.type().kind().equals("Stack"))
        .flatMap(listing -> listing.entries().stream())
        .flatMap(entry -> entry.object().stream())
        .map(stack -> stack.status("instanceKind"))
        .distinct()
        .sorted()
        .flatMap(kind -> kinds.exactly(kind).stream())
        .filter(type -> !first.contains(type))
        .toList();
  }

  static boolean isWorkload(ResourceType type) {
    return ObjectId.isBuiltIn(type.group());
  }

  /** Where to try to list a kind, the widest first. */
  static List<Query> queriesFor(ResourceType type, String ownNamespace) {
    return Stream.of("", type.namespaced() ? ownNamespace : "")
        .distinct()
        .map(namespace -> Query.all(type, namespace))
        .toList();
  }

  private static Listing list(KubeClient kube, ResourceType type, String ownNamespace) {
    for (Query query : queriesFor(type, ownNamespace)) {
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

  /**
   * What somebody with fewer rights could have listed. To them any other object is neither there
   * nor missing. They are asked about a namespace only if its answer makes a difference.
   */
  Snapshot visibleTo(Rights theirs) {
    return new Snapshot(listings.stream().map(each -> visible(each, theirs)).toList(), theirs);
  }

  private static Listing visible(Listing listing, Rights theirs) {
    if (theirs.mayList(listing.type(), "")) {
      return listing;
    }
    Map<String, Boolean> byNamespace = new HashMap<>();
    return new Listing(
        listing.type(),
        listing.query(),
        listing.entries().stream()
            // A name alone only keeps an object from counting as missing, as a hidden one never
            // does.
            .filter(entry ->
                entry.object().isEmpty()
                    || byNamespace.computeIfAbsent(
                        entry.id().namespace(), name -> theirs.mayList(listing.type(), name)))
            .toList());
  }

  List<Listing> listings() {
    return listings;
  }

  /** In the order of their names. */
  List<FluxObject> objects() {
    return objects;
  }

  /** The unhealthy ones, and those that run a controller. */
  List<JsonNode> notableWorkloads() {
    return notableWorkloads;
  }

  private static Stream<FluxObject> whole(List<Listing> listings, boolean areWorkloads) {
    return listings.stream()
        .filter(listing -> isWorkload(listing.type()) == areWorkloads)
        .flatMap(listing -> listing.entries().stream())
        .mapMulti((entry, found) -> entry.object().ifPresent(found));
  }

  Optional<FluxObject> find(ObjectId id) {
    Entry entry = entries.get(id);
    return entry == null ? Optional.empty() : entry.object();
  }

  boolean lacks(ObjectId id) {
    if (entries.containsKey(id)) {
      return false;
    }
    Query listed = queryByKind.get(id.kind() + "." + id.group());
    return listed != null
        && (listed.namespace().isEmpty() || listed.namespace().equals(id.namespace()))
        && rights.mayList(listed.type(), id.namespace());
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
