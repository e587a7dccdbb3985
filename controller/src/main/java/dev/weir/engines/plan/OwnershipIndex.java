package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.release.ReleaseId;
import dev.weir.values.manifest.ClusterScoped;
import dev.weir.values.manifest.ObjectId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the owners of one cluster want and have, at one moment. It covers every kind of owner. */
public record OwnershipIndex(List<Entry> entries) {
  public static final OwnershipIndex EMPTY = new OwnershipIndex(List.of());

  /**
   * One owner. It has two entries while a parent is about to change its spec.
   *
   * @param release of a HelmRelease
   * @param mayWrite a tenant must not keep an object alive, such as its own RoleBinding, merely by
   *     listing it, so an owner counts only for the objects that it may write
   */
  public record Entry(
      Owner owner,
      DesiredState desired,
      Set<ObjectId> inventory,
      Optional<ReleaseId> release,
      Predicate<ObjectId> mayWrite) {
    public Entry(Owner owner, DesiredState desired, Set<ObjectId> inventory) {
      this(owner, desired, inventory, Optional.empty(), _ -> true);
    }

    /** An owner whose objects are not known is taken to want what it has. */
    private Optional<Claim> claimOn(ObjectId id) {
      boolean tracks = inventory.contains(id);
      Optional<Claim> claim =
          switch (desired) {
            case DesiredState.Known known ->
                Optional.ofNullable(known.digests().get(id))
                    .map(digest -> new Claim(owner, digest, tracks, "", release));
            case DesiredState.Applied _ -> guess(tracks, false, "");
            case DesiredState.Pending pending ->
                guess(tracks, pending.mayWant().test(id), pending.why());
            case DesiredState.Failed failed ->
                guess(tracks, failed.mayWant().test(id), "fails to build");
          };
      return claim.filter(_ -> mayWrite.test(id));
    }

    private Optional<Claim> guess(boolean tracks, boolean mayWant, String why) {
      return Optional.of(new Claim(owner, "", tracks, tracks ? "" : why, release))
          .filter(_ -> tracks || mayWant);
    }
  }

  /**
   * An owner wants an object, or may want it.
   *
   * @param tracks whether the object is in that owner's inventory, so that it would prune it
   * @param doubt why it is not known whether it wants the object; empty if it does
   */
  public record Claim(
      Owner owner, String digest, boolean tracks, String doubt, Optional<ReleaseId> release) {
    public boolean isCertain() {
      return doubt.isEmpty();
    }

    /** See {@link DesiredState.Known#keptByGates}. */
    boolean isAtGates() {
      return digest.equals(DesiredState.Known.AT_GATES);
    }
  }

  public OwnershipIndex {
    entries = List.copyOf(entries);
  }

  public List<Claim> claimsOn(ObjectId id) {
    return entries.stream().flatMap(entry -> entry.claimOn(id).stream()).toList();
  }

  /** Whether the owners that an object's labels name all have it and no longer want it. */
  public boolean isGivenUp(JsonNode live) {
    return isGivenUp(Owner.namedBy(live), ObjectId.of(live));
  }

  public boolean isGivenUp(List<Owner> holders, ObjectId id) {
    return entries.stream()
            .anyMatch(entry -> holders.contains(entry.owner()) && entry.inventory().contains(id))
        && claimsOn(id).stream().noneMatch(claim -> holders.contains(claim.owner()));
  }

  /**
   * The owners that their parents no longer want, and those below them.
   *
   * @param unwanted what an owner that has no entry here has dropped
   */
  public Set<Owner> droppedOwners(Collection<ObjectId> unwanted) {
    Map<ObjectId, Entry> byId = new HashMap<>();
    Queue<ObjectId> due = new ArrayDeque<>(unwanted);
    for (Entry entry : entries) {
      byId.put(entry.owner().id(), entry);
      if (entry.desired() instanceof DesiredState.Known known) {
        entry.inventory().stream()
            .filter(id -> !id.isBuiltIn() && !known.digests().containsKey(id))
            .forEach(due::add);
      }
    }
    Set<Owner> dropped = new HashSet<>();
    while (!due.isEmpty()) {
      Entry entry = byId.get(due.remove());
      if (entry != null
          && claimsOn(entry.owner().id()).stream()
              .allMatch(claim -> !claim.isCertain() || dropped.contains(claim.owner()))
          && dropped.add(entry.owner())) {
        due.addAll(entry.inventory());
      }
    }
    return dropped;
  }

  /**
   * A dropped owner often fails because its folder or its values went with it. It is about to want
   * nothing new, so nothing waits to learn what that is.
   */
  public OwnershipIndex withoutDoubtsOf(Set<Owner> dropped) {
    return new OwnershipIndex(
        entries.stream()
            .map(entry ->
                entry.desired() instanceof DesiredState.Known || !dropped.contains(entry.owner())
                    ? entry
                    : new Entry(
                        entry.owner(),
                        new DesiredState.Applied(),
                        entry.inventory(),
                        entry.release(),
                        entry.mayWrite()))
            .toList());
  }

  /** How many objects some owners have, with those of their children. */
  int sizeOf(Set<ObjectId> owners) {
    Map<ObjectId, Set<ObjectId>> inventories = new HashMap<>();
    entries.forEach(entry -> inventories.put(entry.owner().id(), entry.inventory()));
    int size = 0;
    for (Queue<ObjectId> due = new ArrayDeque<>(owners); !due.isEmpty(); ) {
      Set<ObjectId> inventory =
          Objects.requireNonNullElse(inventories.remove(due.remove()), Set.of());
      size += inventory.size();
      due.addAll(inventory);
    }
    return size;
  }

  /** For each owner that wants something in a namespace, one such object. Helm's storage counts. */
  Stream<Map.Entry<Owner, ObjectId>> wantedIn(String namespace) {
    return entries.stream()
        .flatMap(entry ->
            Stream.concat(
                (entry.desired() instanceof DesiredState.Known known
                        ? known.digests().keySet()
                        : entry.inventory())
                    .stream(),
                entry.release().stream()
                    .map(release ->
                        new ObjectId(
                            "", "Secret", release.storageNamespace(), release.secretPrefix())))
                .filter(id ->
                    id.namespace().equals(namespace)
                        && !ClusterScoped.isBuiltIn(id.group(), id.kind()))
                .min(Comparator.comparing(ObjectId::toString))
                .filter(entry.mayWrite())
                .map(id -> Map.entry(entry.owner(), id))
                .stream());
  }

  public OwnershipIndex without(Predicate<Entry> dropped) {
    return new OwnershipIndex(entries.stream().filter(dropped.negate()).toList());
  }
}
