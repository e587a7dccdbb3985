package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.CustomHealthCheck;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.LabelSelector;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Facts that are read as they are asked for, so that one object costs no list of the cluster. */
final class LiveFacts implements Facts {
  /** The built-in kinds whose health is more than that they exist. */
  private static final Set<String> WITH_HEALTH =
      Set.of(
          "APIService",
          "DaemonSet",
          "Deployment",
          "Job",
          "PersistentVolumeClaim",
          "Pod",
          "ReplicaSet",
          "Service",
          "StatefulSet");

  private static final int MOST_INSPECTED = 20;

  private final Inspector inspector;
  private final ObjectCache cache;
  private final Kinds kinds;
  private final Map<ObjectId, List<Unhealthy>> unhealthy = new ConcurrentHashMap<>();

  LiveFacts(Inspector inspector, Kinds kinds) {
    this.inspector = inspector;
    this.cache = inspector.cache();
    this.kinds = kinds;
  }

  /** Whether there is more to an object's health than that it exists. */
  static boolean hasHealth(ObjectId id) {
    return !id.isBuiltIn() || WITH_HEALTH.contains(id.kind());
  }

  static boolean mayRemoveItself(ObjectId id) {
    return id.is("batch", "Job") || id.is("", "Pod");
  }

  /** Selects the objects of an owner; everything, if its labels are not known. */
  static String selectorOf(FluxObject owner) {
    return Owner.of(owner.id())
        .filter(known -> !known.isGenerator())
        .map(Owner::labels)
        .filter(labels -> labels.values().stream().allMatch(value -> value.length() <= 63))
        .map(labels -> LabelSelector.ofLabels(labels).toString())
        .orElse("");
  }

  @Override
  public Optional<FluxObject> find(ObjectId id) {
    return cache.get(id).filter(FluxObject::isOne).map(FluxObject::of);
  }

  @Override
  public boolean lacks(ObjectId id) {
    return cache.lacks(id);
  }

  @Override
  public Optional<Unhealthy> troubleOf(ObjectId id) {
    return cache.get(id).flatMap(_ -> inspector.inspect(id, HealthRules.BUILT_IN));
  }

  @Override
  public List<KnownKind> kinds() {
    return kinds.known();
  }

  @Override
  public void readAhead(List<ObjectId> ids) {
    cache.readAhead(ids);
  }

  @Override
  public Optional<Unhealthy> worstOf(FluxObject owner) {
    return unhealthyOf(owner).stream().findFirst();
  }

  /** Its objects that are not healthy, the worst first, apart from Flux objects. */
  List<Unhealthy> unhealthyOf(FluxObject owner) {
    List<Unhealthy> found = unhealthy.get(owner.id());
    if (found == null) {
      found = owner.isRemote() ? List.of() : inspect(owner);
      unhealthy.put(owner.id(), found);
    }
    return found;
  }

  /** Says that the objects of these owners are about to be asked for. */
  void inspectAhead(List<FluxObject> owners) {
    cache.listAhead(
        owners.stream()
            .filter(owner -> !owner.isRemote())
            .flatMap(owner -> owner.inventory().stream())
            .map(InventoryEntry::id)
            .filter(LiveFacts::hasHealth)
            .toList(),
        "");
    Parallel.map(owners, this::unhealthyOf).orThrow();
  }

  /** The Flux objects that it has applied. */
  List<FluxObject> childrenOf(FluxObject owner) {
    List<ObjectId> ids =
        owner.inventory().stream()
            .map(InventoryEntry::id)
            .filter(id -> !owner.isRemote() && !id.isBuiltIn() && !id.equals(owner.id()))
            .toList();
    cache.listAhead(ids, selectorOf(owner));
    return ids.stream().flatMap(id -> find(id).stream()).toList();
  }

  /** The owner whose labels an object has. */
  Optional<FluxObject> ownerOf(JsonNode object) {
    return Owner.namedBy(object).stream().flatMap(owner -> find(owner.id()).stream()).findFirst();
  }

  HealthRules rulesOf(FluxObject owner) {
    try {
      return HealthRules.of(
          owner
              .json()
              .at("/spec/healthCheckExprs")
              .valueStream()
              .map(check -> ApiJson.decode(check, CustomHealthCheck.class))
              .toList(),
          Limits.DEFAULT);
    } catch (WeirException | IllegalArgumentException _) {
      // Its controller says so in its Ready condition.
      return HealthRules.BUILT_IN;
    }
  }

  private List<Unhealthy> inspect(FluxObject owner) {
    HealthRules rules = rulesOf(owner);
    List<ObjectId> ids =
        Stream.of(
                owner.inventory().stream().map(InventoryEntry::id),
                owner.awaited().stream(),
                labelled(owner),
                Blame.hooksNamedBy(owner))
            .flatMap(each -> each)
            .filter(LiveFacts::hasHealth)
            .distinct()
            .toList();
    cache.listAhead(ids, selectorOf(owner));
    List<Unhealthy> suspects =
        ids.stream()
            .flatMap(id -> glance(owner, id, rules).stream())
            .sorted(Unhealthy.WORST_FIRST)
            .toList();
    Stream<Unhealthy> inspected =
        Parallel.map(
            suspects.stream().limit(MOST_INSPECTED).toList(),
            suspect -> inspector.inspect(suspect.id(), rules).orElse(suspect))
            .orThrow()
            .stream();
    return Stream.concat(inspected, suspects.stream().skip(MOST_INSPECTED))
        .sorted(Unhealthy.WORST_FIRST)
        .toList();
  }

  private Optional<Unhealthy> glance(FluxObject owner, ObjectId id, HealthRules rules) {
    if (cache.lacks(id)) {
      // An inventory lists an object before it is written, and a Job may remove itself.
      return Optional.of(Unhealthy.missing(id))
          .filter(_ -> owner.isReady() && !mayRemoveItself(id));
    }
    try {
      return cache
          .get(id)
          .filter(live -> !FluxObject.isOne(live))
          .flatMap(live -> Unhealthy.of(live, rules, inspector.now()));
    } catch (WeirException _) {
      // An expression that fails is the owner's own failure.
      return Optional.empty();
    }
  }

  /** The workloads of a release that no inventory lists: its hooks, or all if it has none. */
  Stream<ObjectId> labelled(FluxObject owner) {
    if (!owner.is("HelmRelease") || (owner.isReady() && !owner.inventory().isEmpty())) {
      return Stream.empty();
    }
    String namespace = owner.json().at("/spec/targetNamespace").asText(owner.id().namespace());
    String selector = selectorOf(owner);
    return Snapshot.WORKLOADS.stream()
        .flatMap(kind -> kinds.exactly(kind).stream())
        .flatMap(type -> list(type, namespace, selector).orElse(List.of()).stream())
        .filter(live -> StatusQuery.answersFor(owner, live))
        .map(ObjectId::of);
  }

  /** Nothing if the caller may not list them. */
  Optional<List<JsonNode>> list(ResourceType type, String namespace, String selector) {
    try {
      return Optional.of(
          inspector
              .kube()
              .listCached(
                  Query.all(type, namespace).labelled(selector),
                  Set.of("managedFields"),
                  live -> live));
    } catch (KubeException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      cache.noteForbidden("list " + type.plural());
      return Optional.empty();
    }
  }
}
