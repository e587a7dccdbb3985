package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides whether an object may be deleted and created again to change an immutable field. */
final class ForceRule {
  private ForceRule() {}

  /** Throws the server's refusal if it may not. */
  static Step check(
      OwnerKind kind,
      boolean specForce,
      JsonNode manifest,
      JsonNode live,
      ObjectReader cluster,
      WeirException refusal) {
    ObjectId id = ObjectId.of(live);
    if (ControlRule.forbidsForce(kind, live)) {
      throw new WeirException(
          refusal.getMessage()
              + "; it is not re-created while it has "
              + kind.group()
              + "/force: disabled",
          refusal);
    }
    if (!kind.controls(manifest, "force", "enabled") && !kind.controls(live, "force", "enabled")) {
      if (!specForce) {
        throw refusal.withContext(
            "only a new object can have this change: revert it or, if the object may be lost, delete it"
                + (kind.equals(OwnerKind.HELM_RELEASE)
                    ? ""
                    : " or annotate it with " + kind.group() + "/force: enabled"));
      }
      if (holdsData(id, cluster)) {
        throw new WeirException(
            refusal.getMessage()
                + "; re-creating it could destroy data, so spec.force is not enough: annotate it with "
                + kind.group()
                + "/force: enabled",
            refusal);
      }
    }
    return new Step.Recreate(id, "by force, to change an immutable field");
  }

  /**
   * An object that moves with a change of an immutable field cannot keep its UID. Its former owner
   * would have pruned it, so it is re-created without force, if it is of a kind that Weir can
   * judge.
   */
  static Optional<Step.Recreate> checkInherited(JsonNode live, ObjectReader cluster) {
    ObjectId id = ObjectId.of(live);
    // A Secret may hold the only key to data that stays.
    boolean mayGo =
        id.isBuiltIn()
            && !id.is("", "Secret")
            && Owner.namedBy(live).stream().allMatch(holder -> wouldPrune(holder, live, cluster))
            && !holdsData(id, cluster);
    return Optional.of(new Step.Recreate(id, "to change an immutable field as it moves"))
        .filter(_ -> mayGo);
  }

  private static boolean wouldPrune(Owner holder, JsonNode live, ObjectReader cluster) {
    return ProtectionRule.check(holder, live, true).isEmpty()
        && cluster.get(holder.id()).stream()
            .allMatch(owner ->
                Cause.OwnerDeletion.of(owner) != Cause.OwnerDeletion.ORPHAN_ALL
                    && owner.at("/spec/prune").asBoolean(true)
                    && !HoldReason.holdsMass(owner));
  }

  /** A claim that a rolled-back upgrade made holds nothing if it has never been bound. */
  static Optional<Step.Recreate> checkUnused(JsonNode live) {
    boolean unbound =
        live.at("/status/phase").asText().equals("Pending")
            && live.at("/spec/volumeName").asText().isEmpty();
    return Optional.of(
            new Step.Recreate(
                ObjectId.of(live), "to change an immutable field before its first use"))
        .filter(step -> unbound && step.id().is("", "PersistentVolumeClaim"));
  }

  private static boolean holdsData(ObjectId id, ObjectReader cluster) {
    return DataKinds.mayHoldData(id)
        || !new Cascade(List.of(id), Set.of(), Set.of(), cluster, OwnershipIndex.EMPTY)
            .impactOf(id)
            .risks()
            .isEmpty();
  }
}
