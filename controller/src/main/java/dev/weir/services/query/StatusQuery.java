package dev.weir.services.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.dependency.KnownKind;
import dev.weir.engines.health.HealthRules;
import dev.weir.engines.plan.Owner;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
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

  private record Suspect(FluxObject owner, Unhealthy workload) {}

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
    Snapshot snapshot = Snapshot.read(kube, kinds, ownNamespace, true);
    return of(snapshot, kinds, new Inspections(kube), snapshot.gaps());
  }

  /** Follows the cluster until it is closed. */
  public StatusWatch watch() {
    return new StatusWatch(kube, ownNamespace, this);
  }

  ClusterStatus of(Snapshot snapshot, Kinds served, Inspections inspections, List<String> gaps) {
    return of(snapshot, served, inspections, gaps, filter, states);
  }

  /**
   * Judges a snapshot.
   *
   * @param gaps the notes on what it lacks
   */
  static ClusterStatus of(
      Snapshot snapshot,
      Kinds kinds,
      Inspections inspections,
      List<String> gaps,
      Filter filter,
      Set<State> states) {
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
    Inspections.Findings findings =
        inspections.of(
            Stream.concat(
                    controllers.stream()
                        .flatMap(live -> Unhealthy.of(live, HealthRules.BUILT_IN, now).stream()),
                    suspects.stream().limit(MOST_INSPECTED).map(Suspect::workload))
                .distinct()
                .toList(),
            kinds,
            now);
    Map<ObjectId, Unhealthy> worst = new HashMap<>();
    for (Suspect suspect : suspects) {
      findings
          .about(suspect.workload())
          .ifPresent(found ->
              worst.merge(
                  suspect.owner().id(), found, BinaryOperator.minBy(Unhealthy.WORST_FIRST)));
    }
    List<String> notes = new ArrayList<>(gaps);
    notes.addAll(findings.gaps());
    if (suspects.size() > MOST_INSPECTED) {
      notes.add(
          "%d workloads are unhealthy, and the pods of %d were looked at."
              .formatted(suspects.size(), MOST_INSPECTED));
    }
    List<Problem> down = Controllers.problemsAmong(controllers, findings::resultOf);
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
    List<Suspect> suspects = new ArrayList<>();
    for (FluxObject owner : objects) {
      for (InventoryEntry entry : owner.inventory()) {
        ObjectId id = entry.id();
        if (id.group().equals("apps")
            && snapshot.lacks(id)
            && owner.isReady()
            && !owner.isRemote()) {
          suspects.add(new Suspect(owner, Unhealthy.missing(id)));
        }
      }
    }
    return suspects.stream();
  }
}
