package dev.weir.services.deploy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.plan.Controls;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.Target;
import java.time.Duration;
import java.util.Optional;

/** Sends the writes that the plan for one object asks for. */
record ObjectWriter(Target target) {
  private static final Duration REPLAN = Duration.ofSeconds(5);

  /** For a re-creation, the old object must be gone by now. */
  Change write(ApplyTask task) {
    return switch (task.step()) {
      case Step.Update _ -> update(task);
      case Step.Recreate _ -> recreate(task);
      default -> apply(task, Change.Action.CREATED);
    };
  }

  private Change update(ApplyTask task) {
    DryRunner.Planned plan = task.plan();
    String manager = target.owner().kind().fieldManager();
    if (!plan.takeover().isEmpty()) {
      target.kube().patch(task.ref(), KubeClient.Patch.JSON, plan.takeover(), manager);
    }
    try {
      Change change = apply(task, Change.Action.CONFIGURED);
      plan.repair().ifPresent(repair -> repair.report(target.run(), task.ref()));
      return change;
    } catch (KubeException refusal) {
      if (plan.repair().filter(repair -> repair.removed().isEmpty()).isPresent()) {
        // The outdated managed fields have hidden this refusal, for which a new plan may have a
        // way.
        target.run().waker().wakeWithin(REPLAN);
      }
      throw refusal;
    }
  }

  /** A protection that somebody set on the old object passes to the new one, and stays theirs. */
  private Change recreate(ApplyTask task) {
    Change created = apply(task, Change.Action.CREATED);
    JsonNode old = task.plan().live().orElseThrow();
    ObjectNode patch = KubeJson.object();
    for (JsonPointer control : task.plan().left().controls()) {
      if (Controls.restrains(control, old.at(control))) {
        patch.withObject(control.head()).set(control.last().getMatchingProperty(), old.at(control));
      }
    }
    return patch.isEmpty()
        ? created
        : task.changeOf(
            Change.Action.CREATED,
            "",
            Optional.of(target.kube().patch(task.ref(), KubeClient.Patch.MERGE, patch, "weir")));
  }

  private Change apply(ApplyTask task, Change.Action action) {
    return task.changeOf(
        action,
        "",
        Optional.of(
            target
                .kube()
                .apply(task.ref(), task.plan().body(), target.owner().kind().fieldManager())));
  }
}
