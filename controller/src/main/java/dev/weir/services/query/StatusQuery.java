package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * What in a cluster needs a person. It takes one list for each kind, and a few more requests for
 * each workload that is unhealthy.
 */
public final class StatusQuery {
  /** When a node pool is lost, thousands are unhealthy, and these tell why. */
  private static final int MOST_INSPECTED = 100;

  /** A watch does not look at an unchanged workload's pods more often. */
  private static final Duration INSPECTION_LIFE = Duration.ofSeconds(10);

  private record Suspect(FluxObject owner, Unhealthy workload) {}

  private record Inspection(Instant time, Unhealthy before, Optional<Unhealthy> result) {}

  private record Known(
      Snapshot snapshot, Map<ObjectId, Unhealthy> worst, List<KnownKind> kinds, Instant now)
      implements Facts {
    @Override
    public Optional<Unhealthy> troubleOf(ObjectId id) {
      return snapshot
          .find(id)
          .flatMap(live -> Unhealthy.of(live.json(), HealthRules.BUILT_IN, now));
    }

    @Override
    public Optional<FluxObject> find(ObjectId id) {
      return snapshot.find(id).filter(_ -> !id.isBuiltIn());
    }

    @Override
    public boolean lacks(ObjectId id) {
      return snapshot.lacks(id);
    }

    @Override
    public Optional<Unhealthy> worstOf(FluxObject owner) {
      return Optional.ofNullable(worst.get(owner.id()));
    }
  }

  private final KubeClient kube;
  private final Kinds kinds;
  private final String ownNamespace;
  private final Filter filter;
  private final Set<State> states;
  private Map<ObjectId, Inspection> inspections = Map.of();
  private List<String> hidden = List.of();

  /**
   * Prepares the query.
   *
   * @param ownNamespace where to look if the caller may not list the whole cluster
   * @param states empty for all
   */
  public StatusQuery(
      KubeClient kube, Kinds kinds, String ownNamespace, Filter filter, Set<State> states) {
    this.kube = kube;
    this.kinds = kinds;
    this.ownNamespace = ownNamespace;
    this.filter = filter;
    this.states = states;
  }

  public ClusterStatus read() {
    return of(Snapshot.read(kube, kinds, ownNamespace, true), List.of());
  }

  /** Follows the cluster until it is closed. */
  public StatusWatch watch() {
    return new StatusWatch(kube, ownNamespace, this);
  }

  ClusterStatus of(Snapshot snapshot, List<String> moreNotes) {
    Instant now = Instant.now();
    List<FluxObject> objects = snapshot.objects();
    List<Suspect> suspects =
        Stream.concat(unhealthy(snapshot, now), missing(snapshot, objects))
            .filter(each -> filter.admits(each.owner()) || mayBlock(each.owner()))
            .sorted(
                Comparator.comparing((Suspect each) -> !filter.admits(each.owner()))
                    .thenComparing(Suspect::workload, Unhealthy.WORST_FIRST))
            .toList();
    List<JsonNode> controllers =
        snapshot.notableWorkloads().stream().filter(Controllers::isOne).toList();
    inspect(
        Stream.concat(
                controllers.stream()
                    .flatMap(live -> Unhealthy.of(live, HealthRules.BUILT_IN, now).stream()),
                suspects.stream().limit(MOST_INSPECTED).map(Suspect::workload))
            .distinct()
            .toList(),
        now);
    Map<ObjectId, Unhealthy> worst = new HashMap<>();
    for (Suspect suspect : suspects) {
      Optional.ofNullable(inspections.get(suspect.workload().id()))
          .map(Inspection::result)
          .orElse(Optional.of(suspect.workload()))
          .ifPresent(found ->
              worst.merge(
                  suspect.owner().id(), found, BinaryOperator.minBy(Unhealthy.WORST_FIRST)));
    }
    List<String> notes = new ArrayList<>(moreNotes);
    notes.addAll(snapshot.gaps());
    notes.addAll(hidden);
    if (suspects.size() > MOST_INSPECTED) {
      notes.add(
          "%d workloads are unhealthy, and the pods of %d were looked at."
              .formatted(suspects.size(), MOST_INSPECTED));
    }
    List<Problem> down =
        Controllers.problemsAmong(
            controllers,
            id -> Optional.ofNullable(inspections.get(id)).flatMap(Inspection::result));
    return StatusRows.of(
        down.stream().filter(problem -> filter.covers(problem.object().namespace())).toList(),
        objects.stream().filter(filter::admits).toList(),
        new Triage(new Known(snapshot, worst, kinds.known(), now), now),
        states,
        notes);
  }

  private static boolean mayBlock(FluxObject owner) {
    return !owner.isReady() && !owner.isSuspended();
  }

  private static Stream<Suspect> unhealthy(Snapshot snapshot, Instant now) {
    return snapshot.notableWorkloads().stream()
        .flatMap(live ->
            Owner.namedBy(live).stream()
                .flatMap(owner -> snapshot.find(owner.id()).stream())
                .filter(owner -> answersFor(owner, live))
                .flatMap(owner ->
                    Unhealthy.of(live, HealthRules.BUILT_IN, now)
                        .map(found -> new Suspect(owner, found))
                        .stream()));
  }

  /** An orphan keeps its labels, and so does the hook of a release that has succeeded since. */
  static boolean answersFor(FluxObject owner, JsonNode workload) {
    if (workload.at("/metadata/annotations").has("helm.sh/hook")) {
      return !owner.isReady();
    }
    ObjectId id = ObjectId.of(workload);
    List<InventoryEntry> inventory = owner.inventory();
    // Flux gives a release no inventory before 2.8, nor before its first success.
    return inventory.isEmpty()
        ? owner.is("HelmRelease")
        : inventory.stream().anyMatch(entry -> entry.id().equals(id));
  }

  /** A Job may remove itself. */
  private static Stream<Suspect> missing(Snapshot snapshot, List<FluxObject> objects) {
    return objects.stream()
        .filter(owner -> owner.isReady() && !owner.isRemote())
        .flatMap(owner ->
            owner.inventory().stream()
                .map(InventoryEntry::id)
                .filter(id -> id.group().equals("apps") && snapshot.lacks(id))
                .map(id -> new Suspect(owner, Unhealthy.missing(id))));
  }

  private void inspect(List<Unhealthy> workloads, Instant now) {
    ObjectCache cache = new ObjectCache(kube, kinds);
    Inspector inspector = new Inspector(kube, cache, now);
    Map<ObjectId, Inspection> fresh = new HashMap<>();
    Parallel.map(
            workloads,
            workload ->
                Optional.ofNullable(inspections.get(workload.id()))
                    .filter(last -> last.before().equals(workload))
                    .filter(last -> last.time().plus(INSPECTION_LIFE).isAfter(now))
                    .orElseGet(() ->
                        new Inspection(
                            now,
                            workload,
                            cache.get(workload.id()).isPresent() || cache.lacks(workload.id())
                                ? inspector.inspect(workload.id(), HealthRules.BUILT_IN)
                                : Optional.of(workload))))
        .values()
        .forEach(inspection -> fresh.put(inspection.before().id(), inspection));
    inspections = fresh;
    if (fresh.isEmpty() || !cache.gaps().isEmpty()) {
      hidden = cache.gaps();
    }
  }
}
