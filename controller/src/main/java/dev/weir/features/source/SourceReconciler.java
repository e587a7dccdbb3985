package dev.weir.features.source;

import dev.weir.api.meta.Resource;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.values.fault.WeirException;

/** What every kind of source does around its own steps. */
abstract class SourceReconciler<R extends Resource> implements Reconciler<R> {
  private final ArtifactStore store;

  SourceReconciler(ArtifactStore store) {
    this.store = store;
  }

  /** Brings the artifact up to date, and ends with {@link SourceRun#done}. */
  abstract Outcome produce(R source, SourceRun run);

  /** Fails if the spec asks for something that Weir cannot do. It sends no request. */
  void refuseUnsupported(R source, SourceRun run) {}

  @Override
  public final void dryRun(R source, ReconcileContext run) {
    try {
      refuseUnsupported(source, new SourceRun(run, store));
    } catch (Failure refusal) {
      run.reportPlanned(PlannedChange.Type.UNSUPPORTED, WeirException.messageOf(refusal));
    }
  }

  @Override
  public final String controllerName() {
    return "source-controller";
  }

  @Override
  public final Outcome reconcile(R source, ReconcileContext run) {
    SourceRun begun = SourceRun.begin(run, store);
    refuseUnsupported(source, begun);
    return produce(source, begun);
  }

  @Override
  public final void suspended(R source, ReconcileContext run) {
    SourceRun.suspend(run, store);
  }

  @Override
  public final void cleanUp(R source, ReconcileContext run) {
    store.remove(SourceRun.directoryOf(run));
  }
}
