package dev.weir.services.action;

import dev.weir.api.hold.HoldSpec;
import dev.weir.services.approval.Plural;
import dev.weir.services.deploy.Holds;

/** As {@code weir approve} for a held prune. */
record PruneApproval(ViewerAccess access, Situation situation, HoldSpec hold) implements Procedure {

  @Override
  public void describe(ActionEffect.Builder effect) {
    effect.show(hold);
    effect.warn(
        "This deletes %s, which the prune guard holds: %s. It cannot be undone."
            .formatted(Plural.objects(hold.count()), hold.summary()));
    effect.say("The approval is for exactly these objects. If others are held by then, all stay.");
    effect.say("If this is a mistake, revert the change instead, and the hold ends.");
    ChangeApproval.warnIfStopped(situation, effect);
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    requireUnchanged(choices);
    Holds.approve(access.kube(), hold);
    return ActionOutcome.of(
        "Approved. %s deletes %s in its next run."
            .formatted(situation.object().id(), Plural.objects(hold.count())));
  }
}
