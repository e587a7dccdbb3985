package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.HoldReason;
import dev.weir.engines.plan.MassRemovalRule;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnershipIndex;
import dev.weir.engines.plan.PruneGuard;
import dev.weir.engines.plan.Step;
import dev.weir.engines.plan.WritePlanner;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.ownership.Owners;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way to delete what an owner has deployed: {@link #plan}, then {@link Prune#execute}. Objects
 * are found by the inventory, never by label.
 */
public final class Pruner {
  private final PruneGuard defaults;
  private final Owners owners;
  private final BlockedReleases blocked = new BlockedReleases();

  public Pruner(PruneGuard defaults, Owners owners) {
    this.defaults = defaults;
    this.owners = owners;
  }

  /** The guard as the owner's annotations set it. It fails if one of them is wrong. */
  public PruneGuard guardOf(ReconcileContext run) {
    Map<String, String> annotations = new HashMap<>(run.metadata().annotations());
    annotations.put(PruneGuard.APPROVAL, Holds.approvalOf(run));
    boolean deleted = run.metadata().deletionTimestamp() != null;
    return defaults
        .tunedBy(annotations)
        .allowing(deleted ? annotations.getOrDefault(PruneGuard.DELETION_ALLOW, "") : "");
  }

  /** Reads what is at stake and decides. It writes none of it. */
  public Prune plan(Target target, Removal removal) {
    return new Prune(target, removal, target.newReader(), guardOf(target.run()), owners, blocked);
  }

  /** For {@link Obstacles}: plans, if it comes to that, the prune that is to follow some writes. */
  public Obstacles obstacles(Target target, Supplier<Removal> removal) {
    Supplier<EarlyPrune> plan =
        () -> {
          Removal planned = removal.get();
          ClusterReader cluster = target.newReader();
          // No release waits for this plan, since it settles nothing.
          Prune prune =
              new Prune(
                  target, planned, cluster, guardOf(target.run()), owners, new BlockedReleases());
          return new EarlyPrune(target, cluster, prune.plan(), planned.propagation());
        };
    return new Obstacles(target, Optional.of(plan));
  }

  /** Plans for one object that the caller has just read. */
  public Prune plan(Target target, Cause cause, ObjectRef ref, ObjectNode live) {
    ClusterReader cluster = target.newReader();
    cluster.saw(ref, Optional.of(live));
    return new Prune(
        target,
        Removal.of(cause, List.of(ref.entry())),
        cluster,
        guardOf(target.run()),
        owners,
        blocked);
  }

  /**
   * Runs an apply, and then prunes what it has left out. Applying adds the new objects to the
   * inventory, after which a mass removal would no longer look like one, so a run that gets no
   * further leaves word of it for the next.
   */
  public ChangeSet applyAndPrune(
      Target target,
      List<DesiredObject> desired,
      Instant sparesBefore,
      Function<Obstacles, ChangeSet> apply) {
    ReconcileContext run = target.run();
    OwnerInventory inventory = new OwnerInventory(run);
    List<InventoryEntry> before = Failure.during(Applier.FAILED, inventory::entries);
    // Whether the server drops a namespace is not known yet, so both readings count as wanted.
    Set<ObjectId> wanted =
        desired.stream()
            .flatMap(object -> Stream.of(object.id(), object.id().inNamespace("")))
            .collect(Collectors.toSet());
    noteMassRemoval(run, before, wanted);
    Obstacles obstacles =
        obstacles(
            target,
            () ->
                Removal.of(causeOf(run, before.size()), before)
                    .before(wanted, () -> desired)
                    .sparingBefore(sparesBefore));
    ChangeSet changes = Failure.during(Applier.FAILED, () -> apply.apply(obstacles));
    inventory.set(Stream.concat(changes.entries(), before.stream()));
    if (run.status().isTrue(Status.CHANGE_HELD)) {
      // In a rollback only the inventory tells a child that is pruned what to hand back.
      run.publish();
    }
    Failure.during(
        Prune.FAILED,
        () ->
            plan(
                    target,
                    Removal.of(causeOf(run, before.size()), before)
                        .keeping(changes, () -> desired)
                        .sparingBefore(sparesBefore))
                .execute());
    return changes;
  }

  /** Call before new objects join the inventory, so that they do not dilute what is dropped. */
  public void noteMassRemoval(
      ReconcileContext run, List<InventoryEntry> before, Set<ObjectId> wanted) {
    List<ObjectId> dropped =
        before.stream().map(InventoryEntry::id).filter(id -> !wanted.contains(id)).toList();
    PruneGuard guard = Failure.during(Applier.FAILED, () -> guardOf(run));
    if (!Holds.wasMass(run)
        && MassRemovalRule.check(
                guard, new Cause.Prune(before.size(), false), dropped, wanted, _ -> 0, 0)
            .isPresent()) {
      Holds.expect(run, HoldReason.MASS_REMOVAL);
    }
  }

  /** The cause for the prune of an inventory of this size. */
  public static Cause causeOf(ReconcileContext run, int inventorySize) {
    return new Cause.Prune(inventorySize, Holds.wasMass(run));
  }

  /** For an owner that does not prune: what is no longer wanted is forgotten. */
  public void forget(ReconcileContext run, ChangeSet applied) {
    Holds.end(run);
    run.status().remove(Prune.PENDING);
    new OwnerInventory(run).set(applied.entries());
  }

  /** Whether an earlier plan has left objects in the inventory for a later one. */
  public static boolean isUnfinished(ReconcileContext run) {
    return Stream.of(Prune.PENDING, Status.PRUNE_HELD)
        .anyMatch(type -> run.status().condition(type).isPresent());
  }

  /** Whether an object's present owner has dropped it, so that taking it is a move and no clash. */
  public boolean isGivenUp(Target target, JsonNode live) {
    List<Owner> holders = target.owner().othersNamedBy(live);
    return owners.holders(target, holders, ObjectId.of(live)).isGivenUp(live);
  }

  /** Whether another HelmRelease, present or about to be created, names this Helm release. */
  public Optional<Owner> otherOwnerOf(Target target, ReleaseId release) {
    return owners.survey(target, List.of(), List.of()).index().entries().stream()
        .filter(entry ->
            entry.release().equals(Optional.of(release))
                && entry
                    .mayWrite()
                    .test(new ObjectId("", "Secret", release.storageNamespace(), "")))
        .map(OwnershipIndex.Entry::owner)
        .findFirst();
  }

  /** Call before a release writes. See {@link BlockedReleases}. */
  public void awaitPredecessors(Target target) {
    blocked.await(target);
  }

  /** Call before a release writes objects that are new to it. See {@link Handover}. */
  public void requireHandedOver(Target target, List<ObjectRef> added) {
    new Handover(target, owners).require(added);
  }

  /**
   * Deletes an inherited object that cannot be updated, if it may go. Otherwise it throws the
   * refusal.
   */
  public void deleteInherited(
      Target target,
      ObjectRef ref,
      ObjectNode manifest,
      ObjectNode live,
      boolean wasRolledBack,
      WeirException refusal) {
    ClusterReader cluster = target.newReader();
    cluster.saw(ref, Optional.of(live));
    WritePlanner planner = new WritePlanner(target.owner(), false, cluster);
    Step.Recreate step =
        (wasRolledBack ? planner.planRolledBack(live) : planner.planInherited(live))
            .orElseThrow(() -> refusal);
    DryRunner.requireReplaceable(target, ref, manifest, live);
    Deleter.deleteFor(step, target, ref, live);
  }
}
