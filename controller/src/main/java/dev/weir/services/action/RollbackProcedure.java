package dev.weir.services.action;

import dev.weir.services.approval.Consent;
import dev.weir.services.approval.Rollback;
import dev.weir.services.approval.WaitingChange;
import dev.weir.services.query.Revisions;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * As {@code weir rollback}, but no request stays in the cluster while the person reads the plan.
 *
 * <p>{@link #describe} asks the controller and takes the request back. The plan begins with that
 * request's id, so {@link #carryOut} can ask the same again, and confirms only if the answer is the
 * same. If the console dies in between the two writes, what it leaves is unconfirmed: that never
 * acts, and lapses.
 */
record RollbackProcedure(ViewerAccess access, Situation situation, String revision)
    implements Procedure {

  /** For the plan, and again for the pin. Both together stay below a proxy's usual minute. */
  private static final Duration TIMEOUT = Duration.ofSeconds(25);

  private static final int LONGEST_REVISION = 500;

  RollbackProcedure {
    if (revision.length() > LONGEST_REVISION) {
      throw new WeirException("the revision is longer than any that Weir records");
    }
  }

  @Override
  public void describe(ActionEffect.Builder effect) throws InterruptedException {
    UUID id = UUID.randomUUID();
    Rollback rollback = rollbackWith(id);
    try {
      WaitingChange plan = rollback.plan(_ -> {});
      if (plan.change().problem().isEmpty()) {
        describe(id, plan, effect);
      }
      try {
        rollback.check(plan, plan.windows().isEmpty() ? Situation.PLAIN : Situation.OVERRIDE);
      } catch (WeirException e) {
        effect.refuse(e);
      }
    } finally {
      rollback.takeBack().ifPresent(effect::warn);
    }
  }

  private void describe(UUID id, WaitingChange plan, ActionEffect.Builder effect) {
    effect.prefixPlan(id + ".");
    effect.show(plan.hold());
    effect.bindTo(revision);
    effect.say("This is " + plan.describe() + ".");
    effect.say(
        "Its source is not changed. It stays pinned until a commit changes its objects again, or somebody resumes it.");
    if (effect.deletes()) {
      effect.say("The prune guard, where it is on, still holds deletes that would lose data.");
    }
    if (plan.isHelpedBy(Situation.PLAIN)) {
      effect.say("A DeployPolicy asks for an approval, which this gives in your name.");
    }
    effect.offerOverride(plan, !plan.windows().isEmpty());
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    Consent consent = choices.consent();
    UUID id = idIn(choices.plan());
    Rollback rollback = rollbackWith(id);
    List<String> warnings = new ArrayList<>();
    WaitingChange plan;
    try {
      plan = rollback.plan(_ -> {});
      ActionEffect.Builder now = new ActionEffect.Builder();
      describe(id, plan, now);
      choices.requirePlanOf(now.build());
      rollback.check(plan, consent);
      rollback.begin(plan, consent);
    } finally {
      rollback.takeBack().ifPresent(warnings::add);
    }
    return new ActionOutcome(
        List.of(
            "%s is pinned to %s. Its state shows how the rollback goes."
                .formatted(plan.owner(), Revisions.shorten(plan.change().revision()))),
        warnings);
  }

  private Rollback rollbackWith(UUID id) {
    return new Rollback(access.kube(), situation.object().json(), revision, TIMEOUT, id);
  }

  private static UUID idIn(String plan) {
    try {
      return UUID.fromString(plan.substring(0, Math.max(plan.indexOf('.'), 0)));
    } catch (IllegalArgumentException e) {
      throw new WeirException("this action needs the plan that its effect names", e);
    }
  }
}
