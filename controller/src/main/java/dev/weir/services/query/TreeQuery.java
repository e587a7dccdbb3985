package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.query.ObjectTree.Node;
import dev.weir.values.manifest.CommitInfo;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads one {@link ObjectTree}. Its requests grow with the kinds and namespaces of the objects, and
 * not with their number.
 */
public final class TreeQuery {
  private static final int MOST_OBJECTS = 20_000;
  private static final int DEEPEST = 4;
  private static final int MOST_WITH_SECRETS = 50;
  private static final int LONGEST_MESSAGE = 500;

  private final Kinds kinds;
  private final ObjectCache cache;
  private final Inspector inspector;
  private final LiveFacts facts;
  private final Definitions definitions;
  private final KnownSecrets secrets;

  private final Map<ObjectId, JsonNode> live = new LinkedHashMap<>();
  private final Map<ObjectId, List<ObjectId>> children = new HashMap<>();
  private final Map<ObjectId, State> states = new HashMap<>();
  private final Map<ObjectId, String> messages = new HashMap<>();

  private TreeQuery(KubeClient kube, Kinds kinds, SourceAccess sources) {
    this.kinds = kinds;
    this.cache = new ObjectCache(kube, kinds);
    this.inspector = new Inspector(kube, cache, Instant.now());
    this.facts = new LiveFacts(inspector, kinds);
    this.definitions = new Definitions(kube, facts, sources, cache::note);
    this.secrets = new KnownSecrets(kube, kinds);
  }

  /** The overview says how child owners stand, which would take a tree of each to find out. */
  public static ObjectTree read(
      KubeClient kube, Kinds kinds, SourceAccess sources, Overview overview, ObjectId subject) {
    TreeQuery query = new TreeQuery(kube, kinds, sources);
    JsonNode top = Subject.of(subject).require(kube, kinds);
    return FluxObject.isOne(top)
        ? query.ofOwner(FluxObject.of(top), overview)
        : query.ofWorkload(top);
  }

  private ObjectTree ofWorkload(JsonNode workload) {
    ObjectId id = ObjectId.of(workload);
    live.put(id, workload);
    judge(workload, HealthRules.BUILT_IN);
    return new ObjectTree(
        false, nodesOf(children.getOrDefault(id, List.of()), _ -> ""), cache.gaps());
  }

  private ObjectTree ofOwner(FluxObject owner, Overview overview) {
    List<ObjectId> ids = objectsOf(owner);
    if (owner.isRemote()) {
      cache.note(
          "These objects are in another cluster. Open the console of that one for their health.");
    } else {
      adopt(overview, Set.copyOf(ids));
      List<ObjectId> others = ids.stream().filter(id -> !states.containsKey(id)).toList();
      cache.listAhead(others, LiveFacts.selectorOf(owner));
      for (ObjectId id : others) {
        cache.get(id).ifPresent(found -> live.put(id, found));
        if (cache.lacks(id)) {
          noteAbsent(id, owner);
        }
      }
      judge(owner.json(), facts.rulesOf(owner));
    }
    List<Node> nodes = nodesOf(ids, ids.isEmpty() ? _ -> "" : definitions.placesIn(owner));
    return new ObjectTree(owner.isRemote(), nodes, cache.gaps());
  }

  private List<ObjectId> objectsOf(FluxObject owner) {
    List<ObjectId> inventory = owner.inventory().stream().map(InventoryEntry::id).toList();
    List<ObjectId> ids =
        Stream.concat(
                (inventory.isEmpty() ? storedObjectsOf(owner) : inventory).stream(),
                owner.isRemote() ? Stream.empty() : facts.labelled(owner))
            .distinct()
            .toList();
    if (ids.size() > MOST_OBJECTS) {
      cache.note("Only %d of %d objects are shown.".formatted(MOST_OBJECTS, ids.size()));
    }
    return ids.stream().limit(MOST_OBJECTS).toList();
  }

  /** Flux gives a release no inventory before 2.8, nor before its first success. */
  private List<ObjectId> storedObjectsOf(FluxObject owner) {
    if (!owner.is("HelmRelease") || owner.json().at("/status/history").isEmpty()) {
      return List.of();
    }
    String namespace = owner.json().at("/status/history/0/namespace").asText();
    List<ObjectId> stored =
        definitions.templatesOf(owner).entrySet().stream()
            .filter(entry -> !entry.getValue().isHook())
            .map(Map.Entry::getKey)
            .map(id -> placed(id, namespace))
            .toList();
    if (stored.isEmpty() && !owner.isRemote()) {
      cache.note("The release has no inventory, so only the workloads with its labels are shown.");
    }
    return stored;
  }

  private ObjectId placed(ObjectId id, String namespace) {
    if (kinds.of(id).filter(type -> !type.namespaced()).isPresent()) {
      return id.inNamespace("");
    }
    return id.namespace().isEmpty() ? id.inNamespace(namespace) : id;
  }

  private void adopt(Overview overview, Set<ObjectId> wanted) {
    overview.objects().stream()
        .filter(node -> wanted.contains(node.object()))
        .forEach(node -> states.put(node.object(), node.state()));
    for (ClusterStatus.Row row : overview.causes()) {
      Stream.concat(Stream.of(row.problem().object()), row.alike().stream())
          .filter(states::containsKey)
          .forEach(id -> messages.putIfAbsent(id, row.problem().message()));
    }
    for (ClusterStatus.Row row : overview.causes()) {
      row.waiting().stream()
          .filter(states::containsKey)
          .forEach(id -> messages.putIfAbsent(id, "it waits for " + row.problem().object()));
    }
  }

  private void noteAbsent(ObjectId id, FluxObject owner) {
    if (LiveFacts.mayRemoveItself(id)) {
      messages.put(id, "it does not exist, and may have removed itself");
    } else {
      // An inventory lists an object before it is written.
      states.put(id, owner.isReady() ? State.FAILING : State.WAITING);
      messages.put(id, Unhealthy.missing(id).cause());
    }
  }

  /** Adds what is below the objects that have been read, and gives each a state. */
  private void judge(JsonNode top, HealthRules rules) {
    TreeHealth health = new TreeHealth(inspector, rules);
    Map<Boolean, List<JsonNode>> byHealth =
        live.values().stream()
            .collect(Collectors.partitioningBy(object -> health.glance(object).isEmpty()));
    List<JsonNode> level =
        Stream.of(false, true)
            .flatMap(isHealthy -> byHealth.getOrDefault(isHealthy, List.of()).stream())
            .toList();
    Dependents dependents = new Dependents(level, facts, kinds, cache::note);
    for (int depth = 0; depth < DEEPEST; depth++) {
      level = level.stream().flatMap(object -> addChildren(object, dependents).stream()).toList();
    }
    Map<ObjectId, Unhealthy> unhealthy = health.of(List.copyOf(live.values()));
    live.keySet().forEach(id -> states.put(id, State.READY));
    for (Unhealthy each : unhealthy.values()) {
      states.put(each.id(), each.asOwnProblem().state());
      messages.put(each.id(), each.cause());
    }
    if (!messages.isEmpty()) {
      secrets.addAround(top);
      live.entrySet().stream()
          .filter(entry -> unhealthy.containsKey(entry.getKey()))
          .limit(MOST_WITH_SECRETS)
          .forEach(entry -> {
            secrets.allow(entry.getKey());
            secrets.add(entry.getValue());
          });
    }
  }

  /** An object is shown once, whatever its owner references say. */
  private List<JsonNode> addChildren(JsonNode parent, Dependents dependents) {
    List<JsonNode> added = new ArrayList<>();
    for (JsonNode child : dependents.of(parent)) {
      if (live.size() >= MOST_OBJECTS) {
        cache.note("The tree is cut at %d objects.".formatted(MOST_OBJECTS));
      } else if (live.putIfAbsent(ObjectId.of(child), child) == null) {
        added.add(child);
      }
    }
    children.put(ObjectId.of(parent), added.stream().map(ObjectId::of).toList());
    return added;
  }

  private List<Node> nodesOf(List<ObjectId> ids, Function<ObjectId, String> places) {
    return ids.stream()
        .map(id ->
            new Node(
                id,
                Optional.ofNullable(states.get(id)),
                messageOf(id),
                places.apply(id),
                nodesOf(children.getOrDefault(id, List.of()), _ -> "")))
        .sorted(Node.URGENT_FIRST)
        .toList();
  }

  private String messageOf(ObjectId id) {
    String message = messages.get(id);
    return message == null
        ? ""
        : CommitInfo.cut(secrets.scrub(message).lines().findFirst().orElse(""), LONGEST_MESSAGE);
  }
}
