package dev.weir.features.source;

import dev.weir.api.meta.GoDuration;
import dev.weir.api.meta.Resource;
import dev.weir.api.source.Artifact;
import dev.weir.services.artifact.ArtifactStore;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.PlannedChange;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Reconciler;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import java.util.Optional;

/** What every kind of source does around its own steps. */
abstract class SourceReconciler<R extends Resource> implements Reconciler<R> {
  /**
   * Another source, whose suspension keeps this one's artifact as it is.
   *
   * @param interval this one's
   */
  record SuspendedSource(String name, String interval) {}

  private final ArtifactStore store;

  SourceReconciler(ArtifactStore store) {
    this.store = store;
  }

  /** Brings the artifact up to date, and ends with {@link SourceRun#done}. */
  abstract Outcome produce(R source, SourceRun run);

  /** Stores the lost artifact again, and no other: see {@link Rebuild}. */
  abstract void rebuild(R source, Artifact recorded, SourceRun run);

  Optional<SuspendedSource> suspendedSourceOf(R source, ReconcileContext run) {
    return Optional.empty();
  }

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
    Optional<SuspendedSource> suspended = suspendedSourceOf(source, run);
    if (suspended.isPresent()) {
      keepRecorded(source, "Resume " + suspended.get().name(), run);
      return new Outcome.Done(GoDuration.parse(suspended.get().interval()));
    }
    SourceRun begun = SourceRun.begin(run, store);
    refuseUnsupported(source, begun);
    return produce(source, begun);
  }

  @Override
  public final void suspended(R source, ReconcileContext run) {
    if (run.status().condition(Status.READY).isPresent()) {
      run.status().set("observedGeneration", run.metadata().generation());
    }
    keepRecorded(source, "Resume this source", run);
  }

  private void keepRecorded(R source, String remedy, ReconcileContext run) {
    SourceRun kept = new SourceRun(run, store);
    kept.keepRecorded(recorded ->
        Rebuild.attempt(
            "the artifact of revision '%s'".formatted(recorded.revision()),
            remedy,
            () -> {
              refuseUnsupported(source, kept);
              if (store.hasSuccessor(recorded)) {
                throw new WeirException(
                    "a later one is in storage, as after a restore of etcd, and this one would roll its consumers back");
              }
              rebuild(source, recorded, kept);
            }));
  }

  @Override
  public final void cleanUp(R source, ReconcileContext run) {
    store.remove(SourceRun.directoryOf(run));
  }
}
