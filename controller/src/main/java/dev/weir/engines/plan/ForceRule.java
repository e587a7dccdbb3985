package dev.weir.engines.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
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
    if (!kind.controls(manifest, "force", "enabled") && !kind.controls(live, "force", "enabled")) {
      if (!specForce) {
        throw refusal;
      }
      if (DataKinds.mayHoldData(id)
          || !new Cascade(List.of(id), Set.of(), cluster, OwnershipIndex.EMPTY)
              .impactOf(id)
              .risks()
              .isEmpty()) {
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
}
