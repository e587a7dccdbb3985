package dev.weir.services.action;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.plan.FieldOwner;
import dev.weir.engines.plan.Owner;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Revisions;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/** As {@code flux suspend}. */
record SuspendProcedure(ViewerAccess access, Situation situation) implements Procedure {
  private static final JsonPointer SUSPEND = JsonPointer.compile("/spec/suspend");

  @Override
  public void describe(ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    effect.say(whatStops(situation));
    effect.say(
        "It has no end, and lasts until somebody unsuspends it."
            + (situation.allows(UserAction.PAUSE) ? " A pause ends by itself, and says why." : ""));
    if (Owner.of(object.id()).isPresent()) {
      effect.say("If it is deleted meanwhile, its objects stay in the cluster.");
    }
    parentSettingIt(object)
        .ifPresent(parent ->
            effect.warn(
                "Its manifest in %s sets spec.suspend: false. %s"
                    .formatted(
                        parent,
                        situation.isUnderWeir()
                            ? "Weir lets your suspension stand, and reports that the manifest is overridden."
                            : "Flux ends your suspension when it next applies that, so change the manifest or suspend the parent first.")));
  }

  @Override
  public ActionOutcome carryOut(ActionChoices choices) {
    ObjectNode patch = KubeJson.object();
    patch.putObject("spec").put("suspend", true);
    access.patch(situation.object().id(), patch);
    return ActionOutcome.of(situation.object().id() + " is suspended.");
  }

  /** What a suspension and a pause have in common. */
  static String whatStops(Situation situation) {
    FluxObject object = situation.object();
    String revision = Revisions.shorten(object.revision());
    String stays = revision.isEmpty() ? "" : " It stays at " + revision + ".";
    if (situation.isOwner()) {
      return "No change is applied, and no edit to its objects is undone. What runs keeps running."
          + stays;
    }
    if (object.is("Alert") || object.is("Provider")) {
      return "No notification is sent through it.";
    }
    if (object.is("Receiver")) {
      return "Its webhook starts no reconcile.";
    }
    return "It takes up no new revision." + stays;
  }

  /** The owner whose manifest of the object has {@code spec.suspend}. */
  static Optional<ObjectId> parentSettingIt(FluxObject object) {
    List<FieldOwner> setters = FieldOwner.of(object.json(), SUSPEND);
    return Owner.namedBy(object.json()).stream()
        .filter(parent -> setters.stream().anyMatch(setter -> setter.is(parent.kind())))
        .map(Owner::id)
        .findFirst();
  }
}
