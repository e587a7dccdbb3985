package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.engines.release.Marks;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that would go if some objects were deleted together: the inventories of the owners among
 * them, all the way down, and what the garbage collector takes by owner references.
 *
 * <p>The constructor finds every object that goes. Only then are risks judged, since a Namespace or
 * a CRD is safe to delete exactly if its contents go too.
 */
final class Cascade {
  /**
   * What deleting one object does.
   *
   * @param risks by the object itself or one that goes with it, what would be lost
   * @param awaited completes "waits for ...", if another owner must first prune something in it
   */
  record Impact(
      List<ObjectId> along, SequencedMap<ObjectId, String> risks, Optional<String> awaited) {}

  private final ObjectReader cluster;
  private final OwnershipIndex index;
  private final Set<ObjectId> staying;
  private final Map<String, ObjectId> needed;
  private final Map<ObjectId, String> awaited = new HashMap<>();
  private final OwnerReferences references;
  private final Map<ObjectId, List<ObjectId>> along = new LinkedHashMap<>();
  private final Set<ObjectId> doomed = new HashSet<>();

  /** For an object that goes only if its owner deletes it, that owner. */
  private final Map<ObjectId, Owner> deleters = new HashMap<>();

  /** What is known of the objects that cannot be looked at, such as those of another cluster. */
  private final Map<ObjectId, String> assumed = new HashMap<>();

  private @Nullable Set<Owner> dropped;

  /** The held objects are among those that stay. */
  Cascade(
      Collection<ObjectId> deleted,
      Set<ObjectId> staying,
      Set<ObjectId> held,
      ObjectReader cluster,
      OwnershipIndex index) {
    this.cluster = cluster;
    this.index = index;
    this.staying = staying;
    this.needed = DependencyRule.neededBy(held, cluster);
    this.references = new OwnerReferences(cluster);
    doomed.addAll(deleted);
    for (ObjectId id : deleted) {
      List<ObjectId> found = new ArrayList<>();
      descend(id, found);
      along.put(id, found);
    }
  }

  ObjectReader cluster() {
    return cluster;
  }

  OwnershipIndex index() {
    return index;
  }

  Set<ObjectId> staying() {
    return staying;
  }

  Map<String, ObjectId> needed() {
    return needed;
  }

  /** Whether an owner's parent is about to prune it. */
  boolean isDropped(Owner owner) {
    if (dropped == null) {
      dropped = index.droppedOwners(List.of());
    }
    return dropped.contains(owner) && !staying.contains(owner.id());
  }

  boolean deletes(Owner owner) {
    return doomed.contains(owner.id());
  }

  /** Whether an object goes. One in a doomed inventory does not if it asks its owner to stay. */
  private boolean deletes(JsonNode live) {
    ObjectId id = ObjectId.of(live);
    Owner deleter = deleters.get(id);
    return doomed.contains(id)
        && (deleter == null
            || (deleter.holds(live)
                && ProtectionRule.check(deleter, live, true).isEmpty()
                && (!deleter.isRelease() || Marks.on(live).isPresent())));
  }

  /**
   * Whether an object is lost only because its Namespace or CRD is deleted. That includes one that
   * would wait for an owner who may want it, unless the container waits too. For one that another
   * owner is about to prune, the container waits instead.
   */
  boolean isLostWith(ObjectId container, JsonNode live) {
    ObjectId id = ObjectId.of(live);
    if (live.path("metadata").has("deletionTimestamp") || deletes(live)) {
      return deletes(live) && isInDoubt(id) && !isInDoubt(container);
    }
    List<Owner> holders = Owner.namedBy(live);
    boolean isGoing =
        index.isGivenUp(live)
            || (!holders.isEmpty()
                && holders.stream().allMatch(holder -> !deletes(holder) && isDropped(holder)));
    if (isGoing && !staying.contains(id)) {
      awaited.putIfAbsent(container, holders.getFirst() + " to prune " + id);
      return false;
    }
    return true;
  }

  private boolean isInDoubt(ObjectId id) {
    return index.claimsOn(id).stream()
        .anyMatch(claim -> !claim.isCertain() && !deletes(claim.owner()));
  }

  Impact impactOf(ObjectId deleted) {
    List<ObjectId> others = along.getOrDefault(deleted, List.of());
    SequencedMap<ObjectId, String> risks = new LinkedHashMap<>();
    Stream.concat(Stream.of(deleted), others.stream())
        .forEach(id -> riskOf(id).ifPresent(risk -> risks.put(id, risk)));
    return new Impact(
        others,
        risks,
        Stream.concat(Stream.of(deleted), others.stream())
            .map(awaited::get)
            .filter(Objects::nonNull)
            .findFirst());
  }

  private Optional<String> riskOf(ObjectId id) {
    if (assumed.containsKey(id)) {
      return Optional.of(assumed.get(id)).filter(risk -> !risk.isEmpty());
    }
    try {
      return DataRule.ALL.stream()
          .flatMap(rule -> rule.riskOf(id, this).stream())
          .findFirst()
          .filter(_ ->
              cluster
                  .get(id)
                  .filter(live -> deletes(live) && !PruneGuard.ignores(live))
                  .isPresent());
    } catch (ObjectReader.UnreadableException e) {
      return Optional.of("may hold data, since " + e.getMessage());
    }
  }

  private void descend(ObjectId id, List<ObjectId> found) {
    try {
      // Built-in kinds are no owners, and most of a large inventory is of those.
      Optional<ObjectNode> live = id.isBuiltIn() ? Optional.empty() : cluster.get(id);
      Optional<Owner> owner = live.flatMap(Owner::of);
      if (owner.isEmpty()) {
        addDependents(id, found);
      } else if (deletes(live.get())
          && Cause.OwnerDeletion.of(live.get()) != Cause.OwnerDeletion.ORPHAN_ALL) {
        addInventory(owner.get(), live.get(), found);
      }
    } catch (ObjectReader.UnreadableException e) {
      // Built-in kinds own no claims, but for the StatefulSets that VolumeRule knows.
      if (!id.isBuiltIn()) {
        assumed.put(id, "may own data, since " + e.getMessage());
      }
    }
  }

  private void addDependents(ObjectId id, List<ObjectId> found) {
    List<ObjectId> dependents = references.dependentsOf(id);
    if (!dependents.isEmpty() && cluster.get(id).filter(this::deletes).isPresent()) {
      for (ObjectId dependent : dependents) {
        // The garbage collector heeds no label, so the dependent goes whatever its owner does.
        deleters.remove(dependent);
        found.add(dependent);
        if (doomed.add(dependent)) {
          descend(dependent, found);
        }
      }
    }
  }

  private void addInventory(Owner owner, JsonNode live, List<ObjectId> found) {
    boolean isRemote = !owner.kind().isOfStack() && live.path("spec").has("kubeConfig");
    for (ObjectId id : InventoryEntry.idsOf(live)) {
      if (isRemote) {
        // The inventory of a release also lists the CRDs of crds/, which Helm never deletes.
        if (!owner.isRelease() || !id.isCrd()) {
          assumed.putIfAbsent(id, DataKinds.mayHoldData(id) ? "may hold data" : "");
          found.add(id);
        }
      } else if (!staying.contains(id) && !isInherited(id) && doomed.add(id)) {
        deleters.put(id, owner);
        if (!owner.isRelease()
            || !id.isCrd()
            || cluster.get(id).filter(this::deletes).isPresent()) {
          found.add(id);
          descend(id, found);
        }
      }
    }
  }

  private boolean isInherited(ObjectId id) {
    return index.claimsOn(id).stream()
        .anyMatch(claim -> claim.isCertain() && !deletes(claim.owner()));
  }
}
