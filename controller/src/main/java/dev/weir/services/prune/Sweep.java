package dev.weir.services.prune;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.apply.ApplyOrder;
import dev.weir.services.apply.Change;
import dev.weir.services.apply.ChangeSet;
import dev.weir.services.apply.Claims;
import dev.weir.services.apply.InventoryEntry;
import dev.weir.services.apply.Parallel;
import dev.weir.services.cluster.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.FluxParts;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** One pass over stale entries: which the owner may delete, deleting them, and telling of it. */
final class Sweep {
  private static final int ATTEMPTS = 3;

  private final Target target;
  private final Finder finder;
  private final Predicate<JsonNode> isOurs;
  private final Predicate<JsonNode> asksToStay;
  private final String propagation;
  private final Set<ObjectId> protectedObjects = ConcurrentHashMap.newKeySet();
  private final Map<ObjectId, String> outcomes = new ConcurrentHashMap<>();
  private final List<InventoryEntry> failed = new CopyOnWriteArrayList<>();
  private final List<WeirException> failures = new CopyOnWriteArrayList<>();

  /** Deletes what carries the owner's labels and does not ask to stay. */
  Sweep(Target target, Finder finder) {
    this(
        target,
        finder,
        target.owner()::holds,
        live -> Cascade.isProtected(target.owner().type(), live),
        "Background");
  }

  Sweep(
      Target target,
      Finder finder,
      Predicate<JsonNode> isOurs,
      Predicate<JsonNode> asksToStay,
      String propagation) {
    this.target = target;
    this.finder = finder;
    this.isOurs = isOurs;
    this.asksToStay = asksToStay;
    this.propagation = propagation;
  }

  /** Reads each entry's object, and returns those that exist and are the owner's to delete. */
  List<Stale> read(List<InventoryEntry> entries, ChangeSet wanted) {
    Set<ObjectId> wantedIds =
        wanted.changes().stream().map(change -> change.ref().id()).collect(Collectors.toSet());
    Set<String> wantedUids = wanted.changes().stream().map(Change::uid).collect(Collectors.toSet());
    Function<InventoryEntry, Optional<Stale>> reading =
        entry -> {
          // An entry may be a wanted object under another spelling, or under another API group.
          Optional<ObjectRef> ref = finder.refOf(entry.id());
          if (ref.isPresent() && wantedIds.contains(ref.get().id())) {
            return Optional.empty();
          }
          Optional<Stale> stale =
              ref.flatMap(target.kube()::get).map(live -> new Stale(entry, ref.get(), live));
          if (stale.isEmpty()) {
            outcomes.put(entry.id(), "deleted");
          }
          return stale
              .filter(object -> !wantedUids.contains(KubeJson.uidOf(object.live())))
              .filter(this::isDeletable);
        };
    return Parallel.map(entries, entry -> attempt(entry, () -> reading.apply(entry)))
        .orThrow()
        .stream()
        .flatMap(Optional::stream)
        .sorted(Comparator.comparing(Stale::id, ApplyOrder.BY_KIND))
        .toList();
  }

  /** Deletes sorted objects in the reverse of their order. One failure stops no other. */
  void delete(List<Stale> objects) {
    if (target.run().isDryRun()) {
      objects.forEach(
          object -> target.run().reportPlanned(PlannedChange.Type.PRUNE, object.id() + " would be deleted"));
      return;
    }
    for (List<Stale> wave : ApplyOrder.waves(objects, Stale::id).reversed()) {
      Parallel.map(wave, object -> attempt(object.entry(), () -> delete(object, 1))).orThrow();
    }
  }

  /** The version is a precondition too, since another owner may take the object at any moment. */
  private Optional<Stale> delete(Stale object, int attempt) {
    target.follow(object.ref()).unsettle();
    try {
      if (attempt < ATTEMPTS) {
        target.kube().deleteIfUnchanged(object.ref(), object.live(), propagation);
      } else {
        target.kube().delete(object.ref(), object.live(), propagation);
      }
      outcomes.put(object.id(), "deleted");
      return Optional.of(object);
    } catch (KubeException refusal) {
      if (!refusal.isConflict() || attempt == ATTEMPTS) {
        throw refusal;
      }
      return target
          .kube()
          .get(object.ref())
          .filter(live -> KubeJson.uidOf(live).equals(KubeJson.uidOf(object.live())))
          .map(live -> new Stale(object.entry(), object.ref(), live))
          .filter(this::isDeletable)
          .flatMap(current -> {
            if (!releaseOf(current).equals(releaseOf(object))) {
              // The next run finds out whether that release means to keep it.
              throw refusal;
            }
            return delete(current, attempt + 1);
          });
    }
  }

  private static Optional<Owner> releaseOf(Stale object) {
    return Owner.Type.HELM_RELEASE.holderOf(object.live());
  }

  /**
   * Takes the owner's labels off what a HelmRelease has taken over, since no release deletes what
   * has them, and returns the other objects.
   */
  List<Stale> letGoOfAdopted(List<Stale> objects, Claims claims) {
    List<Stale> others = new ArrayList<>();
    for (Stale object : objects) {
      claims
          .adopterOf(object.live())
          .ifPresentOrElse(
              release -> relabel(object, withoutOwnerLabels(), release), () -> others.add(object));
    }
    return others;
  }

  private ObjectNode withoutOwnerLabels() {
    ObjectNode patch = target.owner().label(KubeJson.object());
    patch.at("/metadata/labels").properties().forEach(label -> label.setValue(patch.nullNode()));
    return patch;
  }

  /** Tells that an object stays until the owner that wants it has taken it. */
  void keepFor(Stale object, Owner heir) {
    outcomes.put(object.id(), "kept for " + heir);
  }

  /** Gives an object to the owner that wants it, whose next run applies its own content. */
  void handOver(Stale object, Owner heir) {
    relabel(object, heir.label(KubeJson.object()), heir);
  }

  private void relabel(Stale object, ObjectNode patch, Owner heir) {
    patch.withObjectProperty("metadata").put("uid", KubeJson.uidOf(object.live()));
    attempt(
            object.entry(),
            () ->
                Optional.of(
                    target
                        .kube()
                        .patch(
                            object.ref(),
                            KubeClient.Patch.MERGE,
                            patch,
                            heir.type().fieldManager())))
        .ifPresent(_ -> outcomes.put(object.id(), "handed over to " + heir));
  }

  private boolean isDeletable(Stale object) {
    boolean ours = isOurs.test(object.live());
    boolean isFlux = ours && target.isLocal() && FluxParts.mustStay(object.live());
    boolean isProtected = isFlux || (ours && asksToStay.test(object.live()));
    if (isProtected) {
      protectedObjects.add(object.id());
    }
    if (!ours || isProtected) {
      outcomes.put(object.id(), isFlux ? "skipped: it is part of Flux" : "skipped");
    }
    return ours && !isProtected;
  }

  Set<ObjectId> protectedObjects() {
    return protectedObjects;
  }

  /** The entries that could not be read or deleted, which stay in the inventory. */
  List<InventoryEntry> failed() {
    return failed;
  }

  /** Sends the event, and then throws if anything failed. */
  void finish() {
    if (!outcomes.isEmpty()) {
      target
          .run()
          .event(
              "Progressing",
              outcomes.entrySet().stream()
                  .sorted(Map.Entry.comparingByKey(ApplyOrder.BY_KIND.reversed()))
                  .map(entry -> entry.getKey() + " " + entry.getValue())
                  .collect(Collectors.joining("\n")));
    }
    throwFailures();
  }

  void throwFailures() {
    if (!failures.isEmpty()) {
      throw new WeirException(
          "delete failed, errors: "
              + failures.stream()
                  .map(WeirException::messageOf)
                  .sorted()
                  .collect(Collectors.joining("; ")),
          failures.getFirst());
    }
  }

  private <T> Optional<T> attempt(InventoryEntry entry, Supplier<Optional<T>> step) {
    try {
      return step.get();
    } catch (WeirException e) {
      failed.add(entry);
      failures.add(new WeirException(entry.id() + ": " + e.getMessage(), e));
      return Optional.empty();
    }
  }
}
