package dev.weir.services.runtime;

import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Resource;

/**
 * Brings the world in line with the objects of one kind.
 *
 * <p>It is level-based: a run learns what is wanted from the object, never from what triggered it,
 * and must be safe to repeat. Runs are plain blocking code on virtual threads, and one object never
 * has two at once. Before a run the runtime handles deletion, the finalizer, suspension and pauses;
 * after it, the conditions of a {@link Failure}, {@code observedGeneration}, {@code
 * lastHandledReconcileAt}, the status write (only if something changed), the failure's event and
 * the next run.
 */
public interface Reconciler<R extends Resource> {
  String FINALIZER = "finalizers.fluxcd.io";

  ApiKind<R> kind();

  /** Flux's name for the controller of this kind, such as {@code source-controller}. */
  String controllerName();

  /**
   * Does the work. Any other exception than a {@link Failure} is retried under the reason {@code
   * Failed}.
   */
  Outcome reconcile(R object, ReconcileContext run);

  /**
   * Stands in for {@link #reconcile} in a {@link DryRun}: writes nothing, and tells {@link
   * ReconcileContext#reportPlanned} what a run would do.
   */
  default void dryRun(R object, ReconcileContext run) {}

  /** Cleans up after a deleted object, suspended or not. Returning releases the finalizer. */
  default void cleanUp(R object, ReconcileContext run) {}

  /** Stands in for {@link #reconcile} while the object is suspended or paused. */
  default void suspended(R object, ReconcileContext run) {}

  /** A static object is only read by others: it has no finalizer, no status and no runs. */
  default boolean isStatic(R object) {
    return false;
  }

  /** Whether a change of an object's labels starts a run, as for the kinds that policies select. */
  default boolean runsOnLabels() {
    return false;
  }

  /** Empty for a kind that has none. */
  default String finalizer() {
    return FINALIZER;
  }

  /** Whether the kind's status has the field {@code observedGeneration}. */
  default boolean hasObservedGeneration() {
    return true;
  }

  /** The field manager of the status and the finalizer. */
  default String statusManager() {
    return controllerName();
  }
}
