package dev.weir.services.gate;

import dev.weir.engines.gate.Policy;
import dev.weir.engines.gate.Wait;
import dev.weir.engines.gate.WaitReason;
import dev.weir.services.cluster.Clusters;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** Holds a change until the owners in a policy's {@code after} have been healthy with it. */
public final class Promotions {
  public Promotions(Clusters clusters, Controllers controllers, InstantSource clock) {}

  /** What the run's owner still waits for. No predecessor is read yet, so each one holds. */
  public List<Wait> waits(ReconcileContext run, Policy policy, String revision, Instant firstSeen) {
    return policy.after().stream()
        .map(predecessor ->
            new Wait(
                WaitReason.AWAITING_PROMOTION,
                policy.key().toString(),
                predecessor.name() + " is not known to have applied " + revision,
                Optional.empty()))
        .toList();
  }
}
