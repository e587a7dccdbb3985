package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.source.ExternalArtifact;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.DataKinds;
import dev.weir.engines.plan.DesiredState;
import dev.weir.engines.plan.ObjectReader;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.PauseRule;
import dev.weir.engines.plan.Plan;
import dev.weir.engines.plan.PruneGuard;
import dev.weir.engines.plan.RemovalPlanner;
import dev.weir.engines.plan.RollbackRule;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.ownership.Owners;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One plan for the objects that an owner gives up, and carrying it out.
 *
 * <p>The constructor reads every object at stake, and fails if it cannot: a share of what could be
 * read says nothing. {@link #execute} then goes in an order that a crash cannot harm. The hold is
 * on record before anything is deleted, and an object leaves the inventory only after its step.
 */
public final class Prune {
  public static final String FAILED = "PruneFailed";

  /** The condition that lists what waits for something other than an approval. */
  static final String PENDING = "PrunePending";

  /** Nothing tells when a kind is served again, or when a wait for another owner runs out. */
  private static final Duration SOON = Duration.ofSeconds(3);

  private static final Duration LATER = Duration.ofSeconds(30);

  private final Target target;
  private final ReconcileContext run;
  private final Removal removal;
  private final BlockedReleases blocked;
  private final ClusterReader cluster;
  private final Map<ObjectId, InventoryEntry> unwanted = new TreeMap<>(ApplyOrder.BY_KIND);
  private final Plan plan;
  private Owners.@Nullable Surveyed surveyed;

  Prune(
      Target target,
      Removal removal,
      ClusterReader cluster,
      PruneGuard guard,
      Owners owners,
      BlockedReleases blocked) {
    this.target = target;
    this.run = target.run();
    this.removal = removal;
    this.blocked = blocked;
    this.cluster = cluster;
    List<ObjectNode> live = read();
    Supplier<OwnershipIndex> index =
        () -> {
          // No other kind of owner takes a generator's artifacts over.
          if (target.owner().isGenerator()
              && live.stream().map(ObjectId::of).noneMatch(DataKinds::isNamespace)) {
            return OwnershipIndex.EMPTY;
          }
          List<DesiredObject> applied = removal.applied().get();
          if (live.stream().anyMatch(BlockedReleases::blocksSuccessor)) {
            blocked.set(
                target,
                applied.stream().flatMap(object -> Owner.of(object.id()).stream()).toList());
          }
          surveyed = owners.survey(target, applied, live);
          OwnershipIndex.Entry next =
              new OwnershipIndex.Entry(
                  target.owner(), DesiredState.Known.of(removal.upcoming()), Set.of());
          return new OwnershipIndex(
              Stream.concat(surveyed.index().entries().stream(), Stream.of(next)).toList());
        };
    Plan unpaused =
        new RemovalPlanner(
                target.owner(), removal.release(), target.isLocal(), guard, cluster, index)
            .plan(removal.cause(), List.copyOf(unwanted.keySet()), removal.wanted());
    this.plan =
        new PauseRule(cluster, this::pauseOf)
            .applyTo(
                new RollbackRule(cluster, removal.sparesBefore(), removal.wanted())
                    .applyTo(unpaused));
  }

  /** A hook goes with the action that runs it, which a pause of the owner lets finish. */
  private Optional<SyncPause> pauseOf(JsonNode live) {
    return run.pauses()
        .on(ObjectId.of(live), Optional.of(live))
        .or(() -> run.pauses().own().filter(_ -> !(removal.cause() instanceof Cause.HookCleanUp)));
  }

  /**
   * Reads the objects with the owner's own rights. An entry may be a wanted object spelled anew.
   */
  private List<ObjectNode> read() {
    for (InventoryEntry entry : removal.candidates()) {
      if (!removal.wanted().contains(entry.id())) {
        InventoryEntry current = cluster.refOf(entry.id()).map(ObjectRef::entry).orElse(entry);
        unwanted.put(current.id(), current);
      }
    }
    unwanted.keySet().removeAll(removal.wanted());
    List<ObjectRef> refs =
        unwanted.keySet().stream().flatMap(id -> cluster.refOf(id).stream()).toList();
    List<ObjectNode> live =
        Parallel.map(refs, ref -> cluster.getAs(target.kube(), ref)).orThrow().stream()
            .flatMap(Optional::stream)
            .toList();
    live.stream()
        .filter(object -> removal.wantedUids().contains(KubeJson.uidOf(object)))
        .forEach(object -> unwanted.remove(ObjectId.of(object)));
    return live;
  }

  public Plan plan() {
    return plan;
  }

  public ObjectNode live(Step step) {
    return cluster.get(step.id()).orElseThrow();
  }

  /** Carries out the whole plan, and gives the UIDs of what it deleted. */
  public Map<ObjectRef, String> execute() {
    return execute(_ -> true);
  }

  /** The same, but of the deletes only some. A failed step stops no other, and is thrown last. */
  public Map<ObjectRef, String> execute(Predicate<Step.Delete> due) {
    if (run.isDryRun()) {
      plan.steps().forEach(this::reportPlanned);
      return Map.of();
    }
    if (!plan.steps().isEmpty()) {
      run.log().debug("carrying out plan " + plan.digest());
    }
    plan.held().ifPresent(held -> Holds.show(target, held, plan.steps(Step.Hold.class)));
    Deleter deleter = new Deleter(target, cluster, removal.propagation());
    deleter.carryOut(
        plan.steps().stream()
            .filter(step -> !(step instanceof Step.Delete delete) || due.test(delete))
            .toList());
    Map<ObjectId, String> waiting = new TreeMap<>(ApplyOrder.BY_KIND);
    plan.kept(Step.Why.WAITING).forEach(keep -> waiting.put(keep.id(), keep.reason()));
    waiting.putAll(deleter.unfinished());
    if (!(removal.cause() instanceof Cause.HookCleanUp)) {
      track(waiting);
    }
    // An approval lasts until all that it has released is deleted.
    if (removal.cause() instanceof Cause.Prune
        && plan.held().isEmpty()
        && (!plan.approved() || waiting.isEmpty())) {
      Holds.end(run);
    }
    report(deleter);
    deleter.throwFailures();
    if (removal.cause() instanceof Cause.OwnerDeletion && !waiting.isEmpty()) {
      String wayOut = "set " + Finalization.wayOut(target.owner().kind());
      throw Failure.waiting(
          FAILED, linesOf(waiting) + "\nTo leave them untracked instead, " + wayOut);
    }
    return deleter.deleted();
  }

  /** Keeps what stays in the inventory, and sees to it that a later run looks at it again. */
  private void track(Map<ObjectId, String> waiting) {
    Set<ObjectId> staying = new HashSet<>(waiting.keySet());
    plan.steps().stream().filter(Step::keepsTracking).forEach(step -> staying.add(step.id()));
    if (!removal.candidates().isEmpty() && !(removal.cause() instanceof Cause.OwnerDeletion)) {
      Set<ObjectId> judged =
          removal.candidates().stream()
              .map(InventoryEntry::id)
              .collect(Collectors.toCollection(HashSet::new));
      judged.addAll(unwanted.keySet());
      judged.removeAll(removal.wanted());
      new OwnerInventory(run)
          .settle(
              judged,
              unwanted.values().stream().filter(entry -> staying.contains(entry.id())).toList());
    }
    if (!waiting.isEmpty()) {
      run.status().markTrue(PENDING, "Waiting", linesOf(waiting));
    } else if (removal.cause() instanceof Cause.Prune) {
      run.status().remove(PENDING);
    }
    for (ObjectId id : staying) {
      cluster
          .get(id)
          .ifPresent(live ->
              target
                  .follow(cluster.refOf(id).orElseThrow())
                  .settle(Optional.of(live), run.waker()::wake));
    }
    List<Owner> pending = surveyed == null || staying.isEmpty() ? List.of() : surveyed.pending();
    if (surveyed != null) {
      surveyed.wakeOnClaims(staying);
      if (staying.stream().anyMatch(this::dependsOnOthersPrunes)) {
        surveyed.wakeOnPrunes();
      }
      staying.stream().filter(DataKinds::isNamespace).forEach(this::wakeOnArtifactsIn);
      boolean blocks =
          waiting.keySet().stream()
              .flatMap(id -> cluster.get(id).stream())
              .anyMatch(BlockedReleases::blocksSuccessor);
      blocked.set(target, blocks ? pending : List.of());
    }
    // Looking into a Namespace is dear, and the owners that it waits for are observed.
    // Nothing may tell of the early end of a pause in it, though.
    if (!pending.isEmpty()
        || !run.pauses().uncopied().isEmpty()
        || !waiting.keySet().stream()
            .allMatch(id -> DataKinds.isNamespace(id) || removal.upcoming().contains(id))) {
      run.waker().wakeWithin(pending.isEmpty() ? LATER : SOON);
    }
  }

  /** The commit that drops a Namespace may also make a generator take its artifacts out of it. */
  private void wakeOnArtifactsIn(ObjectId namespace) {
    if (!target.isLocal() || !run.settings().watchNamespace().isEmpty()) {
      return;
    }
    ApiKind<ExternalArtifact> kind = ExternalArtifact.KIND;
    try {
      for (JsonNode artifact : cluster.list(kind.group(), kind.kind(), namespace.name())) {
        Key key = new Key(namespace.name(), ObjectId.of(artifact).name());
        if (run.observe(kind, key, found -> found.metadata().uid()).isEmpty()) {
          run.waker().wakeWithin(SOON);
        }
      }
    } catch (ObjectReader.UnreadableException _) {
      // The guard then holds the Namespace whatever is in it.
    }
  }

  /**
   * Whether it is a Namespace, a CRD or an owner, whose contents another may prune, or is
   * another's.
   */
  private boolean dependsOnOthersPrunes(ObjectId id) {
    return DataKinds.isNamespace(id)
        || id.isCrd()
        || cluster
            .get(id)
            .filter(live -> Owner.of(live).isPresent() || !target.owner().holds(live))
            .isPresent();
  }

  private void report(Deleter deleter) {
    Map<ObjectId, String> done = new TreeMap<>(ApplyOrder.BY_KIND.reversed());
    Stream.of(Step.Why.FOREIGN, Step.Why.PROTECTED)
        .flatMap(why -> plan.kept(why).stream())
        .filter(_ -> removal.cause() != Cause.OwnerDeletion.ORPHAN_ALL)
        .forEach(keep -> done.put(keep.id(), "skipped: " + keep.reason()));
    done.putAll(deleter.done());
    if (!done.isEmpty() && !(removal.cause() instanceof Cause.HookCleanUp)) {
      run.event("Progressing", linesOf(done));
    }
    List<Step.Keep> left = plan.kept(Step.Why.ABANDONED);
    if (!left.isEmpty()) {
      run.warning(
          "DataKept",
          left.stream()
              .map(keep -> keep.id() + " " + keep.reason())
              .collect(
                  Collectors.joining(
                      "\n",
                      "These objects are not deleted. Delete them by hand if they are to go:\n",
                      "")));
    }
  }

  private void reportPlanned(Step step) {
    switch (step) {
      case Step.Delete _ ->
          run.reportPlanned(PlannedChange.Type.PRUNE, step.id() + " would be deleted");
      case Step.Hold _ ->
          run.reportPlanned(
              PlannedChange.Type.PRUNE,
              step.id()
                  + " would be deleted, once approved"
                  + (step.reason().isEmpty() ? "" : ": it " + step.reason()));
      case Step.Transfer _ ->
          run.reportPlanned(PlannedChange.Type.CHANGE, step.id() + " would be " + step.reason());
      case Step.Keep keep when keep.why() == Step.Why.WAITING ->
          run.reportPlanned(PlannedChange.Type.NOTE, step.id() + " " + step.reason());
      default -> {}
    }
  }

  static String linesOf(Map<ObjectId, String> texts) {
    return texts.entrySet().stream()
        .map(entry -> entry.getKey() + " " + entry.getValue())
        .collect(Collectors.joining("\n"));
  }
}
