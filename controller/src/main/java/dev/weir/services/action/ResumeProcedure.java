package dev.weir.services.action;

import dev.weir.services.approval.WaitingChange;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Pausing;
import dev.weir.services.query.Revisions;
import dev.weir.services.query.Subject;
import java.util.Optional;

/** As {@code weir resume}, which ends a pause and a rollback's pin alike. */
record ResumeProcedure(ViewerAccess access, Situation situation) implements Procedure {

  @Override
  public void describe(ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    effect.bindTo(situation.pause());
    situation.pause().ifPresent(pause -> effect.say("This ends its pause. It " + pause.describe()));
    if (Pausing.isRolledBack(object)) {
      describePin(effect);
    }
    if (Pausing.hasRuns(object) && (situation.pause().isPresent() || pinnedChange().isEmpty())) {
      new Backlog(access, situation).describe(effect);
    }
    if (situation.pause().isPresent()) {
      for (FluxObject owner : access.pausing().ownersOf(object)) {
        effect.bindTo(owner.revision());
        effect.warn(
            "%s may write and delete it again. It restores what %s says, so a hot-fix that is not committed is lost."
                .formatted(
                    owner.id(),
                    owner.revision().isEmpty()
                        ? "its source"
                        : Revisions.shorten(owner.revision())));
      }
    }
    if (object.isSuspended()) {
      effect.warn("It is also suspended, so nothing happens until it is unsuspended.");
    }
  }

  private void describePin(ActionEffect.Builder effect) {
    effect.bindTo("pinned");
    effect.say("The pin of its rollback ends, so what was rolled back is applied after all.");
    WaitingChange change = pinnedChange().orElse(null);
    if (change == null) {
      effect.warn(
          "What that changes is not known yet, and it may delete objects. Weir has the plan once the rollback has ended.");
      return;
    }
    effect.say("That is %s. A DeployPolicy may still hold it.".formatted(change.describe()));
    effect.show(change.hold());
    if (situation.pause().isPresent()) {
      effect.warn("The plan below is from before the pause.");
    }
  }

  /**
   * The change that the pin keeps back. Until the run after the rollback, its Hold has the diff
   * from the version that is being left, which would hide deletes.
   */
  private Optional<WaitingChange> pinnedChange() {
    boolean isAtRest =
        situation.object().ready().filter(ready -> !ready.status().equals("Unknown")).isPresent();
    return situation.change().filter(change -> isAtRest && change.hold().count() > 0);
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    requireUnchanged(choices);
    Pausing.Result result = access.pausing().resume(Subject.of(situation.object().id()));
    return new ActionOutcome(result.lines(), result.notes());
  }
}
