package dev.weir.services.action;

import dev.weir.api.hold.HeldChange;
import dev.weir.services.approval.Approver;
import dev.weir.services.approval.Consent;
import dev.weir.services.approval.WaitingChange;
import java.util.List;

/** As {@code weir approve} for a held change. */
record ChangeApproval(ViewerAccess access, Situation situation, WaitingChange waiting)
    implements Procedure {

  @Override
  public void describe(ActionEffect.Builder effect) {
    effect.show(waiting.hold());
    effect.say("This releases " + waiting.describe() + ".");
    effect.say(
        "The approval has your name, and is for exactly this plan. A commit that changes the objects again needs a new one.");
    List<HeldChange.Cause> left = waiting.waitsAfter(Situation.OVERRIDE);
    if (!left.isEmpty()) {
      effect.say("It will still wait: " + WaitingChange.messagesOf(left) + ".");
    }
    if (effect.deletes()) {
      effect.say("The prune guard, where it is on, still holds deletes that would lose data.");
    }
    effect.offerOverride(waiting, !waiting.isHelpedBy(Situation.PLAIN));
    warnIfStopped(situation, effect);
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    Consent consent = choices.consent();
    requireUnchanged(choices);
    waiting.requireApprovable(consent);
    Approver approver = new Approver(access.kube());
    String line =
        approver.approve(waiting, consent)
            ? "The change of %s is approved as %s.".formatted(waiting.owner(), approver.user())
            : "This plan has been approved already.";
    List<HeldChange.Cause> left = waiting.waitsAfter(consent);
    return new ActionOutcome(
        List.of(line),
        left.isEmpty()
            ? List.of()
            : List.of("It still waits: " + WaitingChange.messagesOf(left) + "."));
  }

  static void warnIfStopped(Situation situation, ActionEffect.Builder effect) {
    if (situation.object().isSuspended() || situation.pause().isPresent()) {
      effect.warn(
          "It is %s, so the approval takes effect only once it runs again."
              .formatted(situation.object().isSuspended() ? "suspended" : "paused"));
    }
  }
}
