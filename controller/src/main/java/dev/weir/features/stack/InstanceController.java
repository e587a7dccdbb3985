package dev.weir.features.stack;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.stack.Instance;
import dev.weir.api.stack.Stack;
import dev.weir.services.gate.Deployable;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Waker;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The controller of a Stack's kind. It lives in the Stack's memory, and so ends with the Stack. */
final class InstanceController implements ReconcileContext.Releasable {
  private final Controllers controllers;
  private final Deployer deployer;
  private final Waker stackWaker;
  private @Nullable InstanceReconciler reconciler;
  private volatile boolean awaitingRemovals;

  InstanceController(Controllers controllers, Deployer deployer, Waker stackWaker) {
    this.controllers = controllers;
    this.deployer = deployer;
    this.stackWaker = stackWaker;
  }

  /**
   * Serves a kind. Without a new release, instances keep the last one, and can still be deleted.
   *
   * @param selected the Stack as policies see it, which hold for its instances too
   */
  void serve(
      ApiKind<Instance> kind,
      Stack stack,
      List<Deployable.Selected> selected,
      Optional<Release> release,
      boolean requested) {
    if (reconciler != null && reconciler.kind().equals(kind)) {
      if (reconciler.offer(stack, selected, release, requested)) {
        controllers.wakeAll(kind);
      }
      return;
    }
    release();
    InstanceReconciler added = new InstanceReconciler(kind, deployer, stack, selected, release);
    controllers.add(added);
    reconciler = added;
    controllers
        .store(kind)
        .onChange((_, instance) -> {
          if (instance.isEmpty() && awaitingRemovals) {
            stackWaker.wake();
          }
        });
  }

  /** Whether the Stack is to run again whenever an instance has gone. */
  void awaitRemovals(boolean awaiting) {
    awaitingRemovals = awaiting;
  }

  @Override
  public void release() {
    InstanceReconciler current = reconciler;
    if (current != null) {
      controllers.remove(current.kind());
      controllers.kube().discovery().forget(current.kind().apiVersion());
      reconciler = null;
    }
  }
}
