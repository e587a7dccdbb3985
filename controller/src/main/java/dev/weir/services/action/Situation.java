package dev.weir.services.action;

import dev.weir.api.hold.HoldSpec;
import dev.weir.api.source.ArtifactGenerator;
import dev.weir.api.stack.Stack;
import dev.weir.engines.dependency.SourceProgress;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.PruneGuard;
import dev.weir.engines.plan.SyncPause;
import dev.weir.services.approval.Consent;
import dev.weir.services.approval.WaitingChange;
import dev.weir.services.query.FluxObject;
import dev.weir.services.query.Pausing;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * All that decides which actions make sense for an object, whoever asks.
 *
 * @param isUnderWeir whether the cluster has Weir's kinds, and Flux is not seen to run it. Flux
 *     honours no pause, approval or rollback.
 * @param pause its own, or the copy on its owner
 * @param holds of its prune and of its change
 */
record Situation(
    FluxObject object, boolean isUnderWeir, Optional<SyncPause> pause, List<HoldSpec> holds) {

  /** Asks what an override would do, without making one. */
  static final Consent OVERRIDE = new Consent(true, "to see its effect");

  static final Consent PLAIN = new Consent(false, "");

  boolean allows(UserAction action) {
    return switch (action) {
      case RECONCILE -> isReconciled(object) && !isStopped(object) && pause.isEmpty();
      case SUSPEND -> hasSuspend() && !object.isSuspended();
      case UNSUSPEND -> hasSuspend() && object.isSuspended();
      case PAUSE -> isUnderWeir && (Pausing.hasRuns(object) || !Pausing.namedBy(object).isEmpty());
      case RESUME -> isUnderWeir && (pause.isPresent() || Pausing.isRolledBack(object));
      case APPROVE_CHANGE ->
          change().filter(change -> change.objectionToApproval(OVERRIDE).isEmpty()).isPresent();
      case APPROVE_PRUNE -> prune().isPresent() && !isPruneApproved();
      case ROLLBACK ->
          isUnderWeir
              && Owner.of(object.id()).isPresent()
              && !object.revision().isEmpty()
              && !object.isSuspended()
              && pause.isEmpty()
              && object.deletedAt().isEmpty();
    };
  }

  Optional<WaitingChange> change() {
    return holds.stream().flatMap(hold -> WaitingChange.of(hold).stream()).findFirst();
  }

  Optional<HoldSpec> prune() {
    return holds.stream().filter(hold -> hold.change() == null).findFirst();
  }

  boolean isPruneApproved() {
    return prune()
        .filter(hold -> hold.token().equals(annotationOf(object, PruneGuard.APPROVAL)))
        .isPresent();
  }

  /** Whether it applies objects of its own. */
  boolean isOwner() {
    return Owner.of(object.json()).isPresent();
  }

  /** Whether a controller answers a request to reconcile it. */
  static boolean isReconciled(FluxObject object) {
    return Pausing.hasRuns(object)
        || (SourceProgress.isFluxGroup(object.id().group())
            && !object.isStatic()
            && !object.is("ExternalArtifact"));
  }

  /** An ArtifactGenerator has an annotation in place of {@code spec.suspend}. */
  static boolean isStopped(FluxObject object) {
    return object.isSuspended()
        || (object.is(ArtifactGenerator.KIND.kind())
            && annotationOf(object, ArtifactGenerator.KIND.group() + "/reconcile")
                .equalsIgnoreCase("disabled"));
  }

  private boolean hasSuspend() {
    ObjectId id = object.id();
    return id.is(Stack.KIND.group(), Stack.KIND.kind())
        || (id.group().endsWith(".toolkit.fluxcd.io")
            && (isReconciled(object) || object.is("Alert") || object.is("Provider")));
  }

  private static String annotationOf(FluxObject object, String key) {
    return object.json().at("/metadata/annotations").path(key).asText();
  }
}
