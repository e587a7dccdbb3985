package dev.weir.services.prune;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.DesiredObject;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.OwnerInventory;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.manifest.ObjectId;
import dev.weir.values.tree.Digests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes what an owner's inventory lists and it no longer wants. Objects are never found by label.
 * One is spared if its labels name another owner, it asks not to be pruned, another owner wants it,
 * or the {@link PruneGuard} holds it.
 */
public final class Pruner {
  private final PruneGuard defaults;

  public Pruner(PruneGuard defaults) {
    this.defaults = defaults;
  }

  /**
   * Call before applying. Applying adds the new objects to the inventory, after which a mass
   * removal would no longer look like one, so a run that gets no further leaves word of it for the
   * next.
   */
  public void foresee(ReconcileContext run, OwnerInventory inventory, List<DesiredObject> desired) {
    PruneGuard guard = defaults.tunedBy(run.metadata().annotations());
    // Whether the server drops a namespace is not known yet, so both readings count as wanted.
    Set<ObjectId> wanted =
        desired.stream()
            .flatMap(object -> Stream.of(object.id(), object.id().inNamespace("")))
            .collect(Collectors.toSet());
    List<Removal> removals =
        inventory.before().stream()
            .map(InventoryEntry::id)
            .filter(id -> !wanted.contains(id))
            .map(id -> new Removal(id, List.of(), Optional.empty()))
            .toList();
    if (!wasMass(run)
        && !removals.isEmpty()
        && guard.assess(removals, wanted, inventory.before().size(), false).isPresent()) {
      run.status()
          .markUnknown(
              Hold.CONDITION,
              Hold.Reason.MASS_REMOVAL.toString(),
              "Much of the inventory is no longer wanted; its prune is judged once the rest is applied");
    }
  }

  /** Prunes after a complete apply, and sets the inventory even if a delete then fails. */
  public void prune(Target target, OwnerInventory inventory, ChangeSet applied, Claims claims) {
    ReconcileContext run = target.run();
    Set<String> wanted =
        applied.changes().stream()
            .map(change -> InventoryEntry.of(change.ref()).text())
            .collect(Collectors.toSet());
    Finder finder = new Finder(target.kube());
    Sweep sweep = new Sweep(target, finder);
    List<Stale> stale =
        sweep.read(
            inventory.before().stream().filter(entry -> !wanted.contains(entry.text())).toList(),
            applied);
    stale = sweep.letGoOfAdopted(stale, claims);
    Map<Boolean, List<Stale>> byClaim =
        stale.stream()
            .collect(Collectors.partitioningBy(object -> !claims.on(object.id()).isEmpty()));
    List<Stale> moving = byClaim.getOrDefault(true, List.of());
    moving.forEach(object -> sweep.keepFor(object, claims.on(object.id()).getFirst().owner()));
    List<Stale> unwanted = byClaim.getOrDefault(false, List.of());

    // A share of what could be read says nothing, so an incomplete reading deletes nothing.
    boolean complete = sweep.failed().isEmpty();
    List<Stale> held =
        complete ? hold(target, inventory, applied, unwanted, sweep, finder, claims) : unwanted;
    Set<ObjectId> heldIds = held.stream().map(Stale::id).collect(Collectors.toSet());
    List<Stale> courted = new ArrayList<>();
    List<Stale> going = new ArrayList<>();
    for (Stale object : unwanted) {
      Optional<Owner> suitor = claims.suitorOf(object.live());
      if (!heldIds.contains(object.id())) {
        suitor.ifPresent(release -> sweep.keepFor(object, release));
        (suitor.isPresent() ? courted : going).add(object);
      }
    }
    sweep.delete(going);

    // What stays is looked at again when its new owner takes it, or someone deletes it by hand.
    List<Stale> staying = Stream.of(moving, courted, held).flatMap(List::stream).toList();
    staying.forEach(object ->
        target.follow(object.ref()).settle(Optional.of(object.live()), run.waker()::wake));
    inventory.close(
        applied,
        Stream.concat(sweep.failed().stream(), staying.stream().map(Stale::entry)).toList());
    sweep.finish();
  }

  /**
   * Whether an object's prune waits for a HelmRelease that is about to begin. No chart has a
   * generated name, and the others would block a successor by holding its objects, host or port.
   */
  public static boolean waitsForReleases(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    return PruneGuard.stemOf(id).isEmpty()
        && !Cascade.isOwner(id)
        && !id.is("networking.k8s.io", "Ingress")
        && !(id.is("", "Service") && live.at("/spec/type").asText().equals("NodePort"));
  }

  /** For an owner that does not prune: what is no longer wanted is forgotten. */
  public void forget(ReconcileContext run, OwnerInventory inventory, ChangeSet applied) {
    run.status().remove(Hold.CONDITION);
    inventory.close(applied, List.of());
  }

  /**
   * Deletes the objects of an owner that has itself been deleted, and returns their UIDs. That is
   * deliberate, or has passed its parent's guard, so only what another owner wants is spared. The
   * run ends as waiting while that owner has yet to put such an object in its inventory, or nothing
   * would ever prune it.
   */
  public Map<ObjectRef, String> deleteAll(
      Target target, List<InventoryEntry> inventory, Claims claims) {
    Sweep sweep = new Sweep(target, new Finder(target.kube()));
    List<Stale> unwanted = new ArrayList<>();
    List<Claims.Claim> awaited = new ArrayList<>();
    for (Stale object :
        sweep.letGoOfAdopted(sweep.read(inventory, new ChangeSet(List.of())), claims)) {
      List<Claims.Claim> all = claims.on(object.id());
      Optional<Claims.Claim> heir = all.stream().filter(claims::canInherit).findFirst();
      if (heir.isPresent()) {
        sweep.handOver(object, heir.get().owner());
      } else if (all.isEmpty()) {
        claims
            .suitorOf(object.live())
            .ifPresentOrElse(
                release -> awaited.add(new Claims.Claim(release, object.id(), "")),
                () -> unwanted.add(object));
      } else {
        awaited.add(all.getFirst());
      }
    }
    sweep.delete(unwanted);
    sweep.finish();
    if (!awaited.isEmpty()) {
      throw Failure.waiting(
          "PruneFailed",
          "waiting for %s to take over %s; to leave it untracked instead, set spec.deletionPolicy to Orphan"
              .formatted(awaited.getFirst().owner(), awaited.getFirst().id()));
    }
    return uidsOf(unwanted);
  }

  /**
   * Deletes for a Helm release, which has its own marks of ownership and sends its own events, and
   * returns the UIDs. What a Kustomization wants is left for it to take over.
   *
   * @param applied what must stay, under whichever API group an entry names it
   */
  public static Map<ObjectRef, String> deleteReleased(
      Target target,
      List<InventoryEntry> entries,
      ChangeSet applied,
      Predicate<JsonNode> isOurs,
      String propagation) {
    Sweep sweep =
        new Sweep(target, new Finder(target.kube()), isOurs, Cascade::isKeptByHelm, propagation);
    List<Stale> unwanted = new ArrayList<>();
    for (Stale object : sweep.read(entries, applied)) {
      target
          .heirOf(object.id())
          .ifPresentOrElse(
              heir -> target.run().event("Progressing", object.id() + " kept for " + heir),
              () -> unwanted.add(object));
    }
    sweep.delete(unwanted);
    sweep.throwFailures();
    return uidsOf(unwanted);
  }

  private static Map<ObjectRef, String> uidsOf(List<Stale> objects) {
    return objects.stream()
        .collect(
            Collectors.toMap(
                Stale::ref, object -> KubeJson.uidOf(object.live()), (first, _) -> first));
  }

  /** Asks the guard, sets the condition, and returns the objects that must wait. */
  private List<Stale> hold(
      Target target,
      OwnerInventory inventory,
      ChangeSet applied,
      List<Stale> unwanted,
      Sweep sweep,
      Finder finder,
      Claims claims) {
    ReconcileContext run = target.run();
    PruneGuard guard = defaults.tunedBy(run.metadata().annotations());
    Map<ObjectId, JsonNode> objects = new LinkedHashMap<>();
    unwanted.forEach(object -> objects.put(object.id(), object.live()));
    List<ObjectId> wanted = applied.changes().stream().map(change -> change.ref().id()).toList();
    Hold hold =
        new Judgement(guard, finder, claims)
            .on(objects, wanted, sweep.protectedObjects(), inventory.before().size(), wasMass(run))
            .orElse(null);
    List<Stale> held =
        unwanted.stream()
            .filter(object -> hold != null && hold.objects().containsKey(object.id()))
            .toList();
    String token = tokenOf(held);
    if (hold == null || token.equals(run.metadata().annotations().get(Hold.APPROVAL))) {
      run.status().remove(Hold.CONDITION);
      return List.of();
    }
    // "weir approve" reads the count back, so a Secret's value of "1" must not mask it.
    run.scrubber().allow(Integer.toString(held.size()));
    run.flag(Hold.CONDITION, hold.reason().toString(), hold.message(target.owner(), token));
    held.forEach(object ->
        run.reportPlanned(PlannedChange.Type.PRUNE, object.id() + " would be deleted, once approved"));
    return held;
  }

  /** By UID, so that an old approval never releases a later object of the same name. */
  private static String tokenOf(List<Stale> held) {
    return Digests.sha256(
            held.stream()
                .map(object -> KubeJson.uidOf(object.live()))
                .sorted()
                .collect(Collectors.joining(",")))
        .substring(0, 12);
  }

  private static boolean wasMass(ReconcileContext run) {
    return run.status()
        .condition(Hold.CONDITION)
        .filter(condition -> !condition.reason().equals(Hold.Reason.DATA_LOSS.toString()))
        .isPresent();
  }
}
