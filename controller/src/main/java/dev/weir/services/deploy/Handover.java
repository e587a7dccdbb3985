package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.plan.Owner;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.ownership.Owners;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Keeps a Helm release from taking objects of an owner that is behind gates.
 *
 * <p>A release writes all its objects in one action, and takes those of other owners as Helm does.
 * That would be a way around their gates, so the action waits before it stores anything. Meanwhile
 * the release lists the objects, and their owner hands them over once its own change has passed.
 */
public final class Handover {
  private static final String REASON = GateMark.AWAITING_HANDOVER;
  private static final int MOST_NAMED = 5;

  private final Target target;
  private final ReconcileContext run;
  private final Owners owners;

  Handover(Target target, Owners owners) {
    this.target = target;
    this.run = target.run();
    this.owners = owners;
  }

  /** Whether this is what ends a run that has to wait. */
  public static boolean isAwaited(WeirException thrown) {
    return thrown instanceof Failure failure && failure.reason().equals(REASON);
  }

  /** Ends the run if one of these objects is not to be had yet. Charts often share a CRD. */
  void require(List<ObjectRef> added) {
    Map<ObjectId, Owner> gated =
        owners.gatedOwnersOf(
            target,
            added.stream()
                .map(ObjectRef::id)
                .filter(id -> !id.isCrd())
                .collect(Collectors.toSet()));
    List<ObjectRef> kept =
        added.stream()
            .filter(ref ->
                Optional.ofNullable(gated.get(ref.id()))
                    .filter(owner -> keeps(owner, ref))
                    .isPresent())
            .toList();
    if (kept.isEmpty()) {
      if (run.status()
          .condition(Prune.PENDING)
          .filter(found -> found.reason().equals(REASON))
          .isPresent()) {
        run.status().remove(Prune.PENDING);
      }
      return;
    }
    String message =
        kept.stream()
            .limit(MOST_NAMED)
            .map(ref -> ref + " belongs to " + gated.get(ref.id()))
            .collect(
                Collectors.joining(
                    "\n",
                    "The release waits until an owner under a DeployPolicy gives up %d of its objects. Remove them from that owner, and let its change pass:\n"
                        .formatted(kept.size()),
                    ""));
    if (!Pruner.isUnfinished(run)) {
      // If the release ceases to want the objects, a prune must take them off its list again.
      run.status().markTrue(Prune.PENDING, REASON, message);
    }
    new OwnerInventory(run).record(kept.stream().map(ObjectRef::entry).toList());
    throw Failure.waiting(REASON, message);
  }

  /** An object that somebody has deleted is still its owner's, who is about to restore it. */
  private boolean keeps(Owner owner, ObjectRef ref) {
    WatchedObject watched = target.followUnlabelled(ref);
    Optional<ObjectNode> live = target.kube().get(ref);
    boolean keeps =
        live.map(owner::holds).orElse(true)
            && !owners.holders(target, List.of(owner), ref.id()).claimsOn(ref.id()).isEmpty();
    if (keeps) {
      watched.settle(live, run.waker()::wake);
    }
    return keeps;
  }
}
