package dev.weir.services.action;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.source.GitRepository;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.engines.gate.GateMark;
import dev.weir.services.approval.Plural;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Revisions;
import dev.weir.values.manifest.InventoryEntry;
import dev.weir.values.manifest.ObjectId;
import java.util.List;

/** What has piled up for a suspended or paused object, and happens once it runs again. */
record Backlog(ViewerAccess access, Situation situation) {

  /** Binds the plan to the spec and the revisions that would be applied. */
  void describe(ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    JsonNode metadata = object.json().path("metadata");
    effect.bindTo(
        List.of(metadata.path("uid"), metadata.path("generation"), object.deletedAt().isPresent()));
    if (object.deletedAt().isPresent()) {
      effect.warn("It has been deleted meanwhile, and its deletion goes on.");
      if (situation.isOwner()) {
        effect.say(
            "Its objects go with it, except those that its settings or the prune guard keep.");
        effect.showDeletionOf(object.inventory().stream().map(InventoryEntry::id).toList());
      }
      return;
    }
    if (situation.isOwner()) {
      effect.say(
          object.is("HelmRelease")
              ? "It syncs again at once, with its present spec and values. Edits to its objects are undone by drift detection, or else by the next upgrade."
              : "It syncs again at once, with its present spec, and undoes edits to the fields that it sets.");
    } else {
      effect.say(
          object.id().group().equals(GitRepository.KIND.group())
              ? "It looks for a new revision at once. What it will find is not known before."
              : "It is in use again at once.");
    }
    object.sources().forEach(source -> describeSource(source, effect));
    situation
        .prune()
        .filter(_ -> situation.isPruneApproved())
        .ifPresent(hold -> {
          effect.warn(
              "The prune of %s has been approved meanwhile, and is carried out."
                  .formatted(Plural.objects(hold.count())));
          if (!effect.deletes()) {
            effect.show(hold);
          }
        });
  }

  private void describeSource(ObjectId id, ActionEffect.Builder effect) {
    FluxObject object = situation.object();
    FluxObject source = access.find(id).orElse(null);
    if (source == null) {
      effect.warn(
          "What waits is not known, since its source %s does not exist or you may not read it."
              .formatted(id));
      return;
    }
    effect.bindTo(source.revision());
    String offered = Revisions.shorten(source.revision());
    if (offered.isEmpty()) {
      effect.say("Its source %s offers no revision yet.".formatted(id));
    } else if (!new SourceProgress(each -> access.find(each).map(FluxObject::json))
        .lagsBehind(object.json(), id)) {
      effect.say(
          "No new revision is known to wait: its source %s is at %s.".formatted(id, offered));
    } else {
      String applied = Revisions.shorten(object.revision());
      effect.warn(
          "Revision %s of %s is waiting to be applied%s.%s%s"
              .formatted(
                  offered,
                  id,
                  applied.isEmpty() ? "" : ", in place of " + applied,
                  object.is("HelmRelease") || object.json().at("/spec/prune").asBoolean()
                      ? " Objects that it no longer has are deleted."
                      : "",
                  object.condition(GateMark.TYPE).isPresent()
                      ? " It must pass the gates first."
                      : ""));
    }
  }
}
