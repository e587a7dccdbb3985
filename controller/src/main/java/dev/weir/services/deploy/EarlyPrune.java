package dev.weir.services.deploy;

import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Plan;
import dev.weir.engines.plan.Step;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The plan of a whole prune, made before the writes, of which only single deletes are taken. */
record EarlyPrune(Target target, ClusterReader cluster, Plan plan, String propagation) {
  /**
   * A cloud takes minutes to remove a load balancer, and its Service keeps its ports until then.
   */
  private static final Duration TERMINATION = Duration.ofMinutes(5);

  /** Why this plan does not delete an object, and what to do, as the end of a sentence. */
  Optional<String> objectionToDeleting(ObjectId id) {
    Step step = plan.steps().stream().filter(each -> each.id().equals(id)).findFirst().orElse(null);
    return switch (step) {
      case Step.Delete _ -> Optional.empty();
      case Step.Hold _ -> Optional.of("its prune is held; release it with `weir approve`");
      case null -> Optional.of("is wanted too; give one of the two another value");
      default ->
          Optional.of(
              "is not pruned (%s); delete it, or change the value in one of the two"
                  .formatted(step.reason()));
    };
  }

  /** Puts what the plan holds on record, so that it can be approved. */
  void showHold() {
    plan.held()
        .filter(_ -> !target.run().isDryRun())
        .ifPresent(held -> Holds.show(target, held, plan.steps(Step.Hold.class)));
  }

  /**
   * Takes only the deletes of some objects that are in the way of a write, and waits until they are
   * gone. They stay in the inventory, for the prune that follows the writes.
   */
  void deleteAhead(Set<ObjectId> ids) {
    ReconcileContext run = target.run();
    Deleter deleter = new Deleter(target, cluster, propagation);
    deleter.carryOut(
        plan.steps().stream()
            .filter(step -> step instanceof Step.Delete && ids.contains(step.id()))
            .toList());
    if (!deleter.done().isEmpty()) {
      Map<ObjectId, String> done = new TreeMap<>(ApplyOrder.BY_KIND);
      deleter
          .done()
          .keySet()
          .forEach(id -> done.put(id, "deleted ahead of the prune, to make way"));
      run.event("Progressing", Prune.linesOf(done));
    }
    if (plan.approved()) {
      Predicate<ObjectId> isListed = Holds.listed(run);
      Holds.narrowApproval(
          run,
          plan.steps().stream()
              .filter(step -> isListed.test(step.id()))
              .flatMap(step -> cluster.get(step.id()).stream())
              .map(KubeJson::uidOf)
              .toList(),
          deleter.deleted().values());
    }
    deleter.throwFailures();
    List<ObjectRef> remaining = Termination.await(target, deleter.deleted(), TERMINATION);
    if (!remaining.isEmpty()) {
      run.waker().wake();
      throw new WeirException(remaining + " was deleted to make way, and is still terminating");
    }
  }
}
