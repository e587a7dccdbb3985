package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.stack.Parentage;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** Leaves an object to the owner that its labels name, for as long as that owner wants it. */
public final class HolderRule {
  private HolderRule() {}

  /**
   * The other owners that have a say. One of the same kind decides alone. A merge is meant to add
   * to another's object, and a chart only seeds CRDs, which a Kustomization then usually keeps. A
   * generator shares its Namespaces with anyone.
   */
  public static List<Owner> holdersOf(Owner owner, JsonNode manifest, JsonNode live) {
    OwnerKind kind = owner.kind();
    Optional<Owner> ofSameKind = kind.holderOf(live);
    if (ofSameKind.isPresent()) {
      return ofSameKind.filter(holder -> !holder.equals(owner)).stream().toList();
    }
    boolean adds =
        kind.controls(manifest, "ssa", "merge")
            || kind.controls(live, "ssa", "merge")
            || ObjectId.of(live).isCrd();
    return adds && !kind.isOfStack()
        ? List.of()
        : Owner.namedBy(live).stream().filter(holder -> !holder.isGenerator()).toList();
  }

  static Optional<Step> check(
      Owner owner, WritePlanner.Write write, JsonNode live, OwnershipIndex index) {
    List<Owner> holders = holdersOf(owner, write.manifest(), live);
    return index.claimsOn(write.id()).stream()
        .filter(claim -> holders.contains(claim.owner()))
        .findFirst()
        .map(claim ->
            claim.isAtGates()
                ? new Step.Keep(
                    write.id(),
                    Step.Why.CONTESTED,
                    "%s stays with %s until the change that drops it has passed that owner's gates"
                        .formatted(write.id(), claim.owner()))
                : claim.digest().equals(write.digest())
                    ? new Step.Keep(
                        write.id(),
                        Step.Why.SHARED,
                        claim.owner() + " holds it, with the same content")
                    : new Step.Keep(
                        write.id(),
                        Step.Why.CONTESTED,
                        "%s is wanted with different content by %s, which keeps it, and by %s (%s); remove it from one, or make the two equal"
                            .formatted(write.id(), claim.owner(), owner, write.origin())));
  }

  /**
   * Whoever names an instance names its children, and must not reach others' objects that way. One
   * that only gates keep must not fail the apply: it is handed over once the instance lists it.
   */
  static void requireTakeable(Owner owner, JsonNode live, OwnershipIndex index) {
    if (owner.kind().isOfStack()
        && !owner.holds(live)
        && !Parentage.isParentOf(owner.id(), live)
        && !index.isGivenUp(live)
        && index.claimsOn(ObjectId.of(live)).stream().noneMatch(OwnershipIndex.Claim::isAtGates)) {
      throw new WeirException(
          "it exists and %s, so it is left alone; choose another name, or delete it"
              .formatted(
                  Owner.namedBy(live).stream()
                      .findFirst()
                      .map(holder -> "belongs to " + holder)
                      .orElse("was not made by " + owner)));
    }
  }
}
