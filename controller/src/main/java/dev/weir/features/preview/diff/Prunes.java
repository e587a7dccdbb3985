package dev.weir.features.preview.diff;

import dev.weir.values.manifest.Key;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.features.preview.Address;
import dev.weir.features.preview.RenderedObject;
import dev.weir.features.preview.OwnerNode;
import dev.weir.features.preview.diff.ObjectChange.Action;
import dev.weir.services.apply.Claims;
import dev.weir.services.cluster.Owner;
import dev.weir.services.prune.Cascade;
import dev.weir.services.prune.Hold;
import dev.weir.services.prune.Judgement;
import dev.weir.services.prune.PruneGuard;
import dev.weir.services.prune.Pruner;
import dev.weir.values.manifest.FluxParts;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Foresees what becomes of the objects that nobody wants any more, by the controller's own rules.
 */
final class Prunes {
  private final Baseline before;
  private final Map<Address, List<OwnerNode>> claims;
  private final PruneGuard defaults;
  private final Set<Address> told = new HashSet<>();
  private final Set<Address> deleted = new HashSet<>();

  Prunes(Baseline before, Map<Address, List<OwnerNode>> claims, PruneGuard defaults) {
    this.before = before;
    this.claims = claims;
    this.defaults = defaults;
  }

  /** Whether one of the prunes so far deletes an object. */
  boolean deletes(Address address) {
    return deleted.contains(address);
  }

  /** Adds to the list what each owner among the objects takes along. */
  List<ObjectChange> of(OwnerNode unit, List<OwnerChanges> removedOwners) {
    List<ObjectId> inventory = before.inventoryOf(unit.address());
    Map<ObjectId, ObjectNode> stale =
        stale(unit.address(), unit.target(), Notes.isReinstalled(before, unit));
    Map<ObjectId, String> staying = new HashMap<>();
    stale.forEach((id, object) -> {
      if (!unit.isRelease() && !unit.spec().path("prune").asBoolean()) {
        staying.put(id, "spec.prune is false");
      } else {
        whyItStays(unit.owner(), unit.target(), object).ifPresent(why -> staying.put(id, why));
      }
    });
    Optional<Hold> hold =
        unit.isRelease() || stale.isEmpty()
            ? Optional.empty()
            : holdOf(unit, inventory, stale, staying.keySet());
    List<ObjectChange> changes = new ArrayList<>();
    stale.forEach((id, object) -> {
      Address address = new Address(unit.target(), id);
      String held =
          hold.filter(it -> it.objects().containsKey(id)).map(it -> reasonOf(it, id)).orElse("");
      Action action =
          staying.containsKey(id) ? Action.ORPHANED : held.isEmpty() ? Action.PRUNED : Action.HELD;
      changeOf(unit.address(), address, action, staying.getOrDefault(id, held))
          .ifPresent(changes::add);
      takeAlong(address, object, action, removedOwners);
    });
    return changes;
  }

  private static String reasonOf(Hold hold, ObjectId id) {
    String danger = hold.objects().getOrDefault(id, "");
    return hold.summary() + (danger.isEmpty() ? "" : "; it " + danger);
  }

  /** An object that stays and that another owner wants is told of as moved. */
  private Optional<ObjectChange> changeOf(
      Address owner, Address address, Action action, String why) {
    List<OwnerNode> heirs = claims.getOrDefault(address, List.of());
    if (action == Action.ORPHANED && !heirs.isEmpty()) {
      return Optional.empty();
    }
    if (action == Action.PRUNED) {
      deleted.add(address);
    }
    Stream<String> wish =
        heirs.stream()
            .limit(1)
            .map(heir ->
                heir.address().equals(owner)
                    ? "with the old release"
                    : "though " + heir.label() + " wants it");
    String detail =
        Stream.concat(Stream.of(why), wish)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    return Optional.of(ObjectChange.of(action, before.labelOf(address), detail));
  }

  /** Those of an owner's inventory that exist and that it would not spare for anyone. */
  private Map<ObjectId, ObjectNode> stale(Address owner, String cluster, boolean uninstalled) {
    Map<ObjectId, ObjectNode> stale = new LinkedHashMap<>();
    for (ObjectId id : before.inventoryOf(owner)) {
      Address address = new Address(cluster, id);
      boolean spared =
          claims.getOrDefault(address, List.of()).stream()
              .anyMatch(heir ->
                  heir.address().equals(owner) ? !uninstalled : isSparedFor(heir, owner, id));
      if (!spared && told.add(address)) {
        before.holdings(cluster).get(id).ifPresent(object -> stale.put(id, object));
      }
    }
    return stale;
  }

  /**
   * What a Kustomization wants is known to all. What a chart holds is known once its release has
   * begun, and only a Kustomization waits for that.
   */
  private boolean isSparedFor(OwnerNode heir, Address owner, ObjectId id) {
    return !heir.isRelease()
        || before.inventoryOf(heir.address()).contains(id)
        || (!isRelease(owner) && isAwaited(heir, id));
  }

  private boolean isAwaited(OwnerNode release, ObjectId id) {
    String namespace =
        release.spec().path("targetNamespace").asText(release.address().id().namespace());
    boolean begins =
        before
            .unit(release.address())
            .map(old -> !old.spec().equals(release.spec()))
            .orElseGet(() -> before.inventoryOf(release.address()).isEmpty());
    return begins
        && (id.namespace().isEmpty() || id.namespace().equals(namespace))
        && before.holdings(release.target()).get(id).filter(Pruner::waitsForReleases).isPresent();
  }

  private static boolean isRelease(Address owner) {
    return owner.id().kind().equals(Owner.Type.HELM_RELEASE.kind());
  }

  private static Optional<String> whyItStays(Owner owner, String cluster, JsonNode object) {
    if (cluster.isEmpty() && FluxParts.mustStay(object)) {
      return Optional.of("it is part of Flux");
    }
    boolean asks =
        owner.type().equals(Owner.Type.HELM_RELEASE)
            ? Cascade.isKeptByHelm(object)
            : Cascade.isProtected(owner.type(), object);
    return Optional.of("it asks not to be deleted")
        .filter(_ -> asks)
        .or(() ->
            owner
                .type()
                .holderOf(object)
                .filter(holder -> !holder.equals(owner))
                .map(holder -> "it belongs to " + holder));
  }

  private Optional<Hold> holdOf(
      OwnerNode unit, List<ObjectId> inventory, Map<ObjectId, ObjectNode> stale, Set<ObjectId> staying) {
    Map<ObjectId, JsonNode> unwanted = new LinkedHashMap<>(stale);
    unwanted.keySet().removeAll(staying);
    return new Judgement(
            defaults.tunedBy(unit.annotations()), before.holdings(unit.target()), rivalsOf(unit))
        .on(
            unwanted,
            unit.output().items().stream().map(RenderedObject::id).toList(),
            staying,
            inventory.size(),
            false);
  }

  private void takeAlong(
      Address owner, JsonNode object, Action action, List<OwnerChanges> removedOwners) {
    String cluster = OwnerNode.targetOf(owner, object);
    if (action == Action.ORPHANED || !Cascade.isOwner(owner.id()) || !before.reaches(cluster)) {
      return;
    }
    Owner.Type type = isRelease(owner) ? Owner.Type.HELM_RELEASE : Owner.Type.KUSTOMIZATION;
    Owner holder = new Owner(type, new Key(owner.id().namespace(), owner.id().name()));
    boolean deletes =
        isRelease(owner)
            ? !object.at("/spec/suspend").asBoolean()
            : !Cascade.deletedWith(object).isEmpty();
    List<ObjectChange> changes = new ArrayList<>();
    List<OwnerChanges> below = new ArrayList<>();
    stale(owner, cluster, false)
        .forEach((id, child) -> {
          Address address = new Address(cluster, id);
          Optional<String> stays =
              deletes
                  ? whyItStays(holder, cluster, child)
                  : Optional.of("its owner does not delete its objects");
          Action fate = stays.isPresent() ? Action.ORPHANED : action;
          changeOf(owner, address, fate, stays.orElse("with its owner")).ifPresent(changes::add);
          takeAlong(address, child, fate, below);
        });
    boolean unknown = before.unit(owner).filter(unit -> !unit.output().rendered()).isPresent();
    removedOwners.add(
        new OwnerChanges(
            before.labelOf(owner),
            unknown
                ? List.of("is removed; it could not be rendered, so what goes with it is not known")
                : List.of(),
            changes));
    removedOwners.addAll(below);
  }

  private Claims rivalsOf(OwnerNode unit) {
    return new Claims() {

      @Override
      public List<Claim> on(ObjectId id) {
        return claims.getOrDefault(new Address(unit.target(), id), List.of()).stream()
            .filter(other -> !other.isRelease() && !other.address().equals(unit.address()))
            .map(other -> new Claim(other.owner(), id, ""))
            .toList();
      }

      @Override
      public List<Claim> within(String namespace) {
        return claims.keySet().stream()
            .map(Address::id)
            .filter(id -> id.namespace().equals(namespace))
            .flatMap(id -> on(id).stream())
            .toList();
      }
    };
  }
}
