package dev.weir.services.action;

import dev.weir.clients.kube.KubeClient;
import dev.weir.services.approval.OutOfDateException;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.query.Kinds;
import dev.weir.services.query.Overview;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.stream.Stream;

/**
 * Offers actions, tells their effects and carries them out. It keeps nothing between two calls, and
 * enforces no right itself: every request has the viewer's client, so the API server does.
 */
public final class UserActions {
  public static final int MOST_OBJECTS = 50;

  private final ViewerAccess access;

  public UserActions(KubeClient kube, Kinds kinds) {
    this.access = new ViewerAccess(kube, kinds);
  }

  /** Those that each object's kind and state allow, and for which the viewer has the rights. */
  public ActionOffers offersFor(List<ObjectId> objects) {
    if (objects.size() > MOST_OBJECTS) {
      throw new WeirException("name at most %d objects".formatted(MOST_OBJECTS));
    }
    return new ActionOffers(
        Parallel.map(objects.stream().distinct().toList(), this::offersFor).orThrow().stream()
            .flatMap(List::stream)
            .toList());
  }

  private List<ActionOffers.Offer> offersFor(ObjectId id) {
    return access.find(id).map(access::situationOf).stream()
        .flatMap(situation ->
            Stream.of(UserAction.values())
                .filter(action -> situation.allows(action) && access.mayTake(action, situation))
                .map(action -> new ActionOffers.Offer(id, action, tokenOf(action, situation))))
        .toList();
  }

  private static String tokenOf(UserAction action, Situation situation) {
    return switch (action) {
      case APPROVE_CHANGE -> situation.change().orElseThrow().hold().token();
      case APPROVE_PRUNE -> situation.prune().orElseThrow().token();
      default -> "";
    };
  }

  /**
   * What an action would do. For a rollback it asks the controller, and takes the request back.
   *
   * @param revision to roll back to; empty for the last healthy one
   * @param cluster Flux's objects as the viewer sees them, to tell who else is affected
   */
  public ActionEffect effectOf(
      ObjectId id, UserAction action, String revision, List<Overview.Node> cluster)
      throws InterruptedException {
    ActionEffect.Builder effect = new ActionEffect.Builder();
    procedureFor(id, action, revision).describe(effect);
    Neighbours.of(id, action, cluster).forEach(effect::affect);
    return effect.build();
  }

  /** Throws {@link OutOfDateException} if the effect is no longer the one that was shown. */
  public ActionOutcome carryOut(ObjectId id, UserAction action, ActionChoices choices)
      throws InterruptedException {
    return procedureFor(id, action, choices.revision()).carryOut(choices);
  }

  private Procedure procedureFor(ObjectId id, UserAction action, String revision) {
    Situation situation = access.situationOf(access.require(id));
    if (!situation.allows(action)) {
      throw new OutOfDateException(
          "nothing was done: this does not apply to %s as it is now".formatted(id));
    }
    return switch (action) {
      case RECONCILE -> new ReconcileProcedure(access, situation);
      case SUSPEND -> new SuspendProcedure(access, situation);
      case UNSUSPEND -> new UnsuspendProcedure(access, situation);
      case PAUSE -> new PauseProcedure(access, situation);
      case RESUME -> new ResumeProcedure(access, situation);
      case APPROVE_CHANGE ->
          new ChangeApproval(access, situation, situation.change().orElseThrow());
      case APPROVE_PRUNE -> new PruneApproval(access, situation, situation.prune().orElseThrow());
      case ROLLBACK -> new RollbackProcedure(access, situation, revision);
    };
  }
}
