package dev.weir.services.action;

import dev.weir.api.meta.GoDuration;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Pausing;
import dev.weir.services.query.Subject;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.Optional;

/** As {@code weir pause}. */
record PauseProcedure(ViewerAccess access, Situation situation) implements Procedure {
  private static final Duration CONFIRMATION = Duration.ofSeconds(10);

  @Override
  public void describe(ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    boolean hasRuns = Pausing.hasRuns(object);
    if (hasRuns) {
      effect.say(SuspendProcedure.whatStops(situation));
    }
    for (FluxObject owner : access.pausing().ownersOf(object)) {
      effect.say(
          "%s neither writes nor deletes it, %s."
              .formatted(
                  owner.id(),
                  owner.is("HelmRelease")
                      ? "so its whole next upgrade waits"
                      : "and goes on with its other objects"));
    }
    effect.say(
        "When the pause ends, Weir does what it has skipped and restores what the source says, so commit a fix before then.");
    situation
        .pause()
        .ifPresent(pause -> effect.warn("This replaces the present pause. It " + pause.describe()));
    try {
      access.pausing().check(object).forEach(effect::warn);
    } catch (WeirException e) {
      effect.refuse(e);
    }
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) {
    Pausing.Result result =
        access
            .pausing()
            .pause(
                Subject.of(situation.object().id()),
                lengthOf(choices.duration()),
                choices.reason(),
                CONFIRMATION);
    return new ActionOutcome(result.lines(), result.notes());
  }

  private static Duration lengthOf(String text) {
    String advice = "the duration must be above zero, such as 30m or 48h";
    try {
      return Optional.of(GoDuration.parse(text))
          .filter(Duration::isPositive)
          .orElseThrow(() -> new WeirException(advice));
    } catch (IllegalArgumentException e) {
      throw new WeirException(advice, e);
    }
  }
}
