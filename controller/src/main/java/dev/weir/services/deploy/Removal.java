package dev.weir.services.deploy;

import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.ReleaseOwnership;
import dev.weir.engines.plan.RollbackRule;
import dev.weir.services.desired.DesiredObject;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Asks for a plan for the objects that an owner gives up.
 *
 * @param candidates may include objects that are still wanted
 * @param wanted their ids, as the server has them
 * @param wantedUids since one object can be served under two API groups
 * @param upcoming what the owner's spec wants, although it has not been able to apply it
 * @param applied the manifests that were just applied, which may declare other owners
 * @param propagation as the API server spells it
 * @param sparesBefore see {@link RollbackRule}
 */
public record Removal(
    Cause cause,
    List<InventoryEntry> candidates,
    Set<ObjectId> wanted,
    Set<String> wantedUids,
    Set<ObjectId> upcoming,
    Supplier<List<DesiredObject>> applied,
    Optional<ReleaseOwnership> release,
    String propagation,
    Instant sparesBefore) {
  public static Removal of(Cause cause, List<InventoryEntry> candidates) {
    return new Removal(
        cause,
        candidates,
        Set.of(),
        Set.of(),
        Set.of(),
        List::of,
        Optional.empty(),
        "Background",
        Instant.EPOCH);
  }

  /** With what the owner has just applied. */
  public Removal keeping(ChangeSet changes, Supplier<List<DesiredObject>> manifests) {
    return new Removal(
        cause,
        candidates,
        changes.changes().stream().map(change -> change.ref().id()).collect(Collectors.toSet()),
        changes.changes().stream().map(Change::uid).collect(Collectors.toSet()),
        Set.of(),
        manifests,
        release,
        propagation,
        sparesBefore);
  }

  /** With what the owner is about to apply. */
  public Removal before(Set<ObjectId> ids, Supplier<List<DesiredObject>> manifests) {
    return new Removal(
        cause, candidates, ids, Set.of(), Set.of(), manifests, release, propagation, sparesBefore);
  }

  public Removal keeping(Set<ObjectId> ids, Set<ObjectId> coming) {
    return new Removal(
        cause, candidates, ids, wantedUids, coming, applied, release, propagation, sparesBefore);
  }

  public Removal by(ReleaseOwnership ownership, String propagation) {
    return new Removal(
        cause,
        candidates,
        wanted,
        wantedUids,
        upcoming,
        applied,
        Optional.of(ownership),
        propagation,
        sparesBefore);
  }

  public Removal sparingBefore(Instant time) {
    return new Removal(
        cause, candidates, wanted, wantedUids, upcoming, applied, release, propagation, time);
  }
}
