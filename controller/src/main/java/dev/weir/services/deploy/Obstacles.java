package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.plan.ExclusiveValues;
import dev.weir.engines.plan.PrerequisiteRule;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the order for objects that the API server refuses only because of other objects of their
 * owner: one that is yet to be written, such as a binding's Role, or one that is yet to be pruned,
 * such as the Service that holds a node port.
 *
 * <p>Nothing is written or deleted ahead unless every refusal has a way out. One instance serves
 * one run, on the run's own thread.
 */
public final class Obstacles {
  /** Admission plugins read caches, which show for a moment what has just been changed. */
  private static final Duration CACHE_LAG = Duration.ofSeconds(3);

  private static final Duration POLL = Duration.ofMillis(500);

  /**
   * An object that could not be written.
   *
   * @param dryRun fails if a variant of the manifest would be refused
   */
  public record Refused(ObjectNode manifest, WeirException failure, Consumer<ObjectNode> dryRun) {
    public ObjectId id() {
      return ObjectId.of(manifest);
    }
  }

  /** What must be written, and what must be deleted, before a refused object can be. */
  private record Way(Refused refused, Set<ObjectId> writes, Set<ObjectId> deletes) {
    /** None of the owner's objects has the value, so a stranger has, or a cache lags. */
    boolean isUnknown() {
      return writes.isEmpty() && deletes.isEmpty();
    }
  }

  private final Target target;
  private final Optional<Supplier<EarlyPrune>> prune;
  private final Set<ObjectId> deleted = new HashSet<>();
  private Optional<Instant> patientUntil = Optional.empty();

  /** Takes what plans the prune that is to follow the writes, if the owner prunes. */
  Obstacles(Target target, Optional<Supplier<EarlyPrune>> prune) {
    this.target = target;
    this.prune = prune;
  }

  /** For writes that no prune follows. {@link Pruner#obstacles} gives the other sort. */
  public static Obstacles withoutPrune(Target target) {
    return new Obstacles(target, Optional.empty());
  }

  /** Whether an object was refused for a value that another has. */
  public static boolean isBlocked(WeirException failure) {
    return ExclusiveValues.isTaken(Refusals.textOf(failure));
  }

  /**
   * Takes one step toward the refused objects, and says which to write now, ahead of the rest. Then
   * try the others again. It fails with the refusals that have no way out.
   *
   * @param accepted the manifests that have passed their dry run, and are yet to be written
   */
  public Set<ObjectId> clear(List<Refused> refused, List<ObjectNode> accepted) {
    List<Way> ways = waysFor(refused, accepted);
    List<Way> ready = readyOf(ways);
    List<Way> unexplained = ways.stream().filter(Way::isUnknown).toList();
    if (!unexplained.isEmpty()) {
      awaitCaches(unexplained);
      return collect(unexplained, way -> Stream.of(way.refused().id()));
    }
    Set<ObjectId> writes = collect(ready, way -> way.writes().stream());
    if (!writes.isEmpty()) {
      patientUntil = Optional.empty();
      return writes;
    }
    Set<ObjectId> holders = collect(ready, way -> way.deletes().stream());
    planToDelete(ways).deleteAhead(holders);
    deleted.addAll(holders);
    patientUntil = Optional.empty();
    return collect(ready, way -> Stream.of(way.refused().id()));
  }

  /** For a dry run: fails as {@link #clear} would in the end, and changes nothing. */
  void check(List<Refused> refused, List<ObjectNode> accepted) {
    List<Way> ways = waysFor(refused, accepted);
    readyOf(ways);
    fail(ways.stream().filter(Way::isUnknown).map(Obstacles::heldByStranger));
    List<Way> blocked = ways.stream().filter(way -> !way.deletes().isEmpty()).toList();
    if (!blocked.isEmpty()) {
      planToDelete(blocked);
    }
  }

  private List<Way> waysFor(List<Refused> refused, List<ObjectNode> accepted) {
    Map<ObjectId, ObjectNode> unwritten = new HashMap<>();
    Stream.concat(accepted.stream(), refused.stream().map(Refused::manifest))
        .forEach(manifest -> unwritten.put(ObjectId.of(manifest), manifest));
    ClusterReader cluster = new ClusterReader(target.kube());
    // An object that the owner is about to adopt may give a value up too.
    List<ObjectId> own =
        Stream.concat(
                new OwnerInventory(target.run()).entries().stream().map(InventoryEntry::id),
                unwritten.keySet().stream())
            .distinct()
            .toList();
    ClusterReader everyone = target.newReader();
    return Parallel.map(
            refused,
            one ->
                isBlocked(one.failure())
                    ? pastHolders(one, holdersOf(one, own, cluster), unwritten, everyone)
                    : afterPrerequisites(one, unwritten))
        .orThrow();
  }

  private static Way afterPrerequisites(Refused refused, Map<ObjectId, ObjectNode> unwritten) {
    String text = Refusals.textOf(refused.failure());
    Set<ObjectId> needed =
        unwritten.values().stream()
            .filter(other -> PrerequisiteRule.needs(refused.manifest(), text, other))
            .map(ObjectId::of)
            .collect(Collectors.toSet());
    if (needed.isEmpty()) {
      throw refused.failure();
    }
    return new Way(refused, needed, Set.of());
  }

  /** Only the owner's own objects are looked at, so no message names another tenant's. */
  private List<ObjectNode> holdersOf(Refused refused, List<ObjectId> own, ClusterReader cluster) {
    ObjectId id = refused.id();
    String text = Refusals.textOf(refused.failure());
    return own.stream()
        .filter(other -> other.is(id.group(), id.kind()))
        .filter(other -> !other.equals(id) && !deleted.contains(other))
        .flatMap(other -> cluster.get(other).stream())
        .filter(live -> ExclusiveValues.blocks(live, refused.manifest(), text))
        .toList();
  }

  private static Way pastHolders(
      Refused refused,
      List<ObjectNode> holders,
      Map<ObjectId, ObjectNode> unwritten,
      ClusterReader cluster) {
    String text = Refusals.textOf(refused.failure());
    unwritten.forEach((id, other) -> {
      if (!id.equals(refused.id()) && ExclusiveValues.blocks(other, refused.manifest(), text)) {
        throw refused.failure().withContext(id + " asks for the same value; change one of the two");
      }
    });
    Way way = new Way(refused, new HashSet<>(), new HashSet<>());
    holders.stream()
        .map(ObjectId::of)
        .forEach(id -> (unwritten.containsKey(id) ? way.writes() : way.deletes()).add(id));
    if (!holders.isEmpty()) {
      // The server stops at the value that is taken, so the rest of the manifest is still
      // unchecked.
      ObjectNode rest = ExclusiveValues.without(refused.manifest(), holders);
      refused.dryRun().accept(rest);
      if (isAddressTaken(rest, cluster)) {
        throw refused
            .failure()
            .withContext("another Service has its spec.clusterIP; free that, or choose another");
      }
    }
    return way;
  }

  /** Whether another Service has a cluster IP of this manifest, which no dry run shows. */
  static boolean isAddressTaken(ObjectNode manifest, ClusterReader cluster) {
    Set<String> asked = ExclusiveValues.addressesOf(manifest);
    return !asked.isEmpty()
        && cluster.listWhole("v1", "Service", "", "").stream()
            .filter(other -> !ObjectId.of(other).equals(ObjectId.of(manifest)))
            .anyMatch(other -> !Collections.disjoint(asked, ExclusiveValues.addressesOf(other)));
  }

  /** The ways that wait for no other refused object. It fails if some wait for each other. */
  private static List<Way> readyOf(List<Way> ways) {
    List<Way> ready = independent(ways);
    List<Way> waiting = new ArrayList<>(ways);
    for (List<Way> next = ready; !next.isEmpty(); next = independent(waiting)) {
      waiting.removeAll(next);
    }
    fail(
        waiting.stream()
            .map(way ->
                way.refused()
                    .failure()
                    .withContext(
                        "it waits for %s, which cannot be written either%s"
                            .formatted(
                                namesOf(way.writes()),
                                isBlocked(way.refused().failure())
                                    ? "; to swap two values, give one object a free value in a commit of its own"
                                    : ""))));
    return ready;
  }

  private static List<Way> independent(List<Way> ways) {
    Set<ObjectId> refused = collect(ways, way -> Stream.of(way.refused().id()));
    return ways.stream().filter(way -> Collections.disjoint(way.writes(), refused)).toList();
  }

  /** Fails unless the owner's prune would delete every holder now. */
  private EarlyPrune planToDelete(List<Way> blocked) {
    Optional<EarlyPrune> planned = prune.map(Supplier::get);
    List<WeirException> failures = new ArrayList<>();
    for (Way way : blocked) {
      for (ObjectId holder : way.deletes()) {
        planned
            .map(plan -> plan.objectionToDeleting(holder))
            .orElse(Optional.of("is not pruned; delete it, or change the value in one of the two"))
            .map(why -> way.refused().failure().withContext(holder + " has that value, and " + why))
            .ifPresent(failures::add);
      }
    }
    if (!failures.isEmpty()) {
      planned.ifPresent(EarlyPrune::showHold);
    }
    fail(failures.stream());
    return planned.orElseThrow();
  }

  private void awaitCaches(List<Way> ways) {
    Instant end = patientUntil.orElseGet(() -> Instant.now().plus(CACHE_LAG));
    patientUntil = Optional.of(end);
    if (Instant.now().isAfter(end)) {
      fail(ways.stream().map(Obstacles::heldByStranger));
    }
    target.run().pause(POLL);
  }

  private static WeirException heldByStranger(Way way) {
    return way.refused()
        .failure()
        .withContext(
            "another %s has that value; find it with `kubectl get %s -A` and free the value, or choose another"
                .formatted(way.refused().id().kind(), way.refused().id().kind()));
  }

  private static void fail(Stream<WeirException> failures) {
    new Parallel.Results<>(List.of(), failures.toList()).orThrow();
  }

  private static Set<ObjectId> collect(List<Way> ways, Function<Way, Stream<ObjectId>> ids) {
    return ways.stream().flatMap(ids).collect(Collectors.toSet());
  }

  private static String namesOf(Set<ObjectId> ids) {
    return ids.stream().map(ObjectId::toString).sorted().collect(Collectors.joining(", "));
  }
}
