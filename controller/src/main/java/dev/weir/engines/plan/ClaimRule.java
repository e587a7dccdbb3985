package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Keeps an object that another owner wants. It is handed over only once that owner has it in its
 * inventory, since otherwise nothing would ever prune it.
 */
final class ClaimRule {
  private ClaimRule() {}

  /** Judges by the claims that are certain. */
  static Optional<Step> check(
      Owner owner, Cause cause, JsonNode live, List<OwnershipIndex.Claim> claims) {
    ObjectId id = ObjectId.of(live);
    return claims.stream()
        .filter(OwnershipIndex.Claim::isCertain)
        .min(
            Comparator.comparing((OwnershipIndex.Claim claim) -> !claim.owner().equals(owner))
                .thenComparing(claim -> !claim.tracks())
                .thenComparing(claim -> !claim.owner().holds(live)))
        .map(claim -> {
          if (claim.owner().equals(owner)) {
            return ofItself(id, cause, claim);
          }
          return claim.tracks()
              ? new Step.Transfer(id, "handed over to " + claim.owner(), claim)
              : new Step.Keep(
                  id, Step.Why.WAITING, "waits for " + claim.owner() + " to take it over");
        });
  }

  /**
   * Another owner holds the object and has dropped it too. It may be handing the object to us at
   * this very moment, and if we forgot it now, nobody would prune it. Once it is in that owner's
   * Hold, that is settled.
   */
  static Optional<Step> checkHolders(
      Owner owner, Cause cause, JsonNode live, OwnershipIndex index, ObjectReader cluster) {
    ObjectId id = ObjectId.of(live);
    List<Owner> holders = owner.othersNamedBy(live);
    return !(cause instanceof Cause.OwnerDeletion)
            && index.isGivenUp(holders, id)
            && !isHeldBy(holders.getFirst(), id, cluster)
        ? Optional.of(
            new Step.Keep(id, Step.Why.WAITING, "waits for " + holders.getFirst() + " to prune it"))
        : Optional.empty();
  }

  /** Judges by the claims that are in doubt. An unknown claim keeps the object. */
  static Optional<Step> checkDoubts(
      Owner owner, Cause cause, ObjectId id, List<OwnershipIndex.Claim> claims) {
    return claims.stream()
        .findFirst()
        .map(claim ->
            claim.owner().equals(owner)
                ? ofItself(id, cause, claim)
                : new Step.Keep(
                    id,
                    Step.Why.WAITING,
                    "may be wanted by " + claim.owner() + ", which " + claim.doubt()));
  }

  /** A newer spec may want an object again, and a parent re-creates an owner that Git declares. */
  private static Step ofItself(ObjectId id, Cause cause, OwnershipIndex.Claim claim) {
    if (!(cause instanceof Cause.OwnerDeletion)) {
      return new Step.Keep(id, Step.Why.WAITING, "waits for a newer spec or revision");
    }
    return claim.isCertain()
        ? new Step.Keep(id, Step.Why.PROTECTED, "a parent re-creates its owner")
        : new Step.Keep(id, Step.Why.ABANDONED, "may be wanted when a parent re-creates its owner");
  }

  private static boolean isHeldBy(Owner holder, ObjectId id, ObjectReader cluster) {
    try {
      return cluster
          .get(holder.holdId())
          .filter(
              hold -> hold.at("/spec/objects").findValuesAsText("object").contains(id.toString()))
          .isPresent();
    } catch (ObjectReader.UnreadableException _) {
      return false;
    }
  }
}
