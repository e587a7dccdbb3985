package dev.weir.services.action;

import dev.weir.services.approval.Consent;
import dev.weir.services.approval.OutOfDateException;
import dev.weir.values.fault.WeirException;

/**
 * What a person has chosen after seeing an {@link ActionEffect}. An action reads only those that it
 * has.
 *
 * @param plan the effect's
 * @param revision for a rollback, as it was given for the effect
 * @param withSource for a reconcile: whether the effect's sources go first
 * @param duration of a pause, such as {@code 1h30m}
 * @param override whether an approval or a rollback may pass a closed window
 * @param reason for a pause, an approval or a rollback's approval
 */
public record ActionChoices(
    String plan,
    String revision,
    boolean withSource,
    String duration,
    boolean override,
    String reason) {

  /** As {@code ApprovalSpec} has it. */
  private static final int LONGEST_REASON = 500;

  Consent consent() {
    if (override && reason.isBlank()) {
      throw new WeirException("an override needs a reason, which is recorded with your name");
    }
    if (reason.length() > LONGEST_REASON) {
      throw new WeirException(
          "the reason has %d characters; shorten it to %d"
              .formatted(reason.length(), LONGEST_REASON));
    }
    return new Consent(override, reason);
  }

  /** Fails unless the person has seen the very plan that would be carried out now. */
  void requirePlanOf(ActionEffect now) {
    if (plan.isEmpty()) {
      throw new WeirException("this action needs the plan that its effect names");
    }
    if (!plan.equals(now.plan())) {
      throw new OutOfDateException("nothing was done: the plan has changed since it was shown");
    }
  }
}
