package dev.weir.services.action;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;

/** As {@code flux resume}. */
record UnsuspendProcedure(ViewerAccess access, Situation situation) implements Procedure {

  @Override
  public void describe(ActionEffect.Builder effect) {
    new Backlog(access, situation).describe(effect);
    situation
        .pause()
        .ifPresent(pause -> effect.warn("Nothing happens yet, since it " + pause.describe()));
    SuspendProcedure.parentSettingIt(situation.object())
        .ifPresent(parent ->
            effect.warn(
                "Its manifest in %s sets spec.suspend: true, so it is suspended again when that is next applied in full. Change the manifest to make this last."
                    .formatted(parent)));
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) throws InterruptedException {
    requireUnchanged(choices);
    ObjectNode patch = KubeJson.object();
    patch.putObject("spec").putNull("suspend");
    access.patch(situation.object().id(), patch);
    return ActionOutcome.of(situation.object().id() + " is no longer suspended.");
  }
}
