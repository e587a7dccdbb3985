package dev.weir.features.stack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.engines.plan.Cause;
import dev.weir.engines.plan.Step;
import dev.weir.engines.stack.Parentage;
import dev.weir.services.cluster.ClusterReader;
import dev.weir.services.cluster.Target;
import dev.weir.services.cluster.WatchedObject;
import dev.weir.services.deploy.Prune;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.deploy.Removal;
import dev.weir.services.deploy.Termination;
import dev.weir.services.runtime.Failure;
import dev.weir.values.manifest.InventoryEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Parts an instance from its children: by deleting them in order, or by letting them go. */
record Teardown(Target target, Pruner pruner) {
  /** Returns once all are gone. While those of one priority are going, the run ends and waits. */
  void run(Cause.OwnerDeletion policy, List<InventoryEntry> inventory) {
    List<InventoryEntry> due = new ArrayList<>(inventory);
    while (true) {
      Prune prune = pruner.plan(target, Removal.of(policy, due));
      ToLongFunction<Step> priorityOf = step -> Parentage.deletionPriorityOf(prune.live(step));
      OptionalLong highest =
          prune.plan().steps(Step.Delete.class).stream().mapToLong(priorityOf).max();
      List<ObjectRef> remaining =
          prune
              .execute(step -> priorityOf.applyAsLong(step) == highest.orElseThrow())
              .keySet()
              .stream()
              .filter(child -> !Termination.waitsForOwner(target, child) && remains(child))
              .toList();
      if (!remaining.isEmpty()) {
        throw Failure.waiting(
            "Deleting",
            remaining.stream()
                .map(ObjectRef::toString)
                .sorted()
                .collect(
                    Collectors.joining(
                        ", ",
                        "waiting for the deletion of ",
                        "; remove a finalizer of theirs if its controller is gone, or set spec.stack.reclaimPolicy to Retain to leave the children")));
      }
      if (prune.plan().steps(Step.Delete.class).stream()
          .allMatch(step -> priorityOf.applyAsLong(step) == highest.orElseThrow())) {
        return;
      }
      // A child that waits for the instance, such as its namespace, would be deleted for ever.
      prune.plan().steps(Step.Delete.class).stream()
          .filter(step -> priorityOf.applyAsLong(step) == highest.orElseThrow())
          .forEach(step -> due.removeIf(entry -> entry.id().equals(step.id())));
    }
  }

  /** Whether the instance was deleted with {@code --cascade=orphan}. */
  boolean isOrphaning(ObjectMeta instance, List<InventoryEntry> inventory) {
    ClusterReader cluster = new ClusterReader(target.kube());
    return instance.finalizers().contains("orphan")
        || Parentage.areOrphaned(
            instance.uid(),
            inventory.stream()
                .flatMap(entry -> cluster.refOf(entry.id()).flatMap(target.kube()::get).stream())
                .toList());
  }

  /** A run follows when a child that is still there changes. */
  private boolean remains(ObjectRef child) {
    WatchedObject watched = target.follow(child);
    watched.onAnyChange(target.run().waker()::wake);
    Optional<ObjectNode> live = target.kube().get(child);
    live.ifPresent(watched::saw);
    return live.isPresent();
  }
}
