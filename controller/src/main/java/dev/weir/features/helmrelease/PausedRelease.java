package dev.weir.features.helmrelease;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Pauses;
import dev.weir.values.manifest.ObjectId;
import java.util.Optional;

/**
 * Which of Helm's actions wait for a pause. An action writes or deletes all objects of a release
 * and is on record as a whole, so it waits while any of them is paused.
 */
final class PausedRelease {
  private PausedRelease() {}

  static boolean holdsUp(Step step, Target target) {
    return switch (step) {
      case Step.Deploy deploy -> holdsUp("The " + deploy.action(), target);
      case Step.RollBack _ -> holdsUp("The rollback", target);
      case Step.Uninstall _ -> holdsUp("The uninstall", target);
      case Step.Test _ -> target.run().pauses().own().isPresent();
      // These only put on record what has happened.
      case Step.Unlock _, Step.CatchUp _, Step.Stall _, Step.InSync _ -> false;
    };
  }

  /** It sends no request unless something is paused. */
  static boolean holdsUp(String action, Target target) {
    Pauses pauses = target.run().pauses();
    if (pauses.own().isPresent()) {
      return true;
    }
    Failure.during("StateError", () -> pauses.uncopied().forEach(id -> lookAgain(id, target)));
    if (pauses.ofObjects().isEmpty()) {
      return false;
    }
    pauses.holdUp(action);
    return true;
  }

  private static void lookAgain(ObjectId id, Target target) {
    Optional<ObjectRef> ref = target.newReader().refOf(id);
    Optional<WatchedObject> watched = ref.map(target::followUnlabelled);
    Optional<ObjectNode> live = ref.flatMap(target.kube()::get);
    if (target.run().pauses().on(id, live).isPresent()) {
      watched.ifPresent(object -> object.settle(live, target.run().waker()::wake));
    }
  }
}
