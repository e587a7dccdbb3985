package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.release.ReleaseId;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.release.Release;
import dev.weir.services.release.Storage;
import dev.weir.services.release.Uninstalling;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.Limits;
import dev.weir.values.fault.WeirException;
import java.util.Optional;

/** Uninstalls the release that a HelmRelease's history names. */
record Uninstaller(
    Target target,
    Storage storage,
    Pruner pruner,
    History history,
    Conditions conditions,
    Limits limits) {

  /** The release on record, wherever the spec points now; empty if none was ever made. */
  static Optional<ReleaseId> recordedId(HelmRelease object, History history) {
    return Optional.ofNullable(object.status().storageNamespace())
        .flatMap(namespace ->
            history
                .newest()
                .map(entry -> new ReleaseId(entry.name(), entry.namespace(), namespace)));
  }

  /** For a HelmRelease that is deleted or now names another release. A failure ends the run. */
  void uninstall(Uninstalling.Deletion deletion) {
    Failure.during("UninstallFailed", () -> uninstallOnRecord(deletion));
  }

  private void uninstallOnRecord(Uninstalling.Deletion deletion) {
    ReconcileContext run = target.run();
    ReleaseSnapshot entry = history.newest().orElseThrow();
    try {
      if (remove(History.UNINSTALL, deletion)) {
        String message = Conditions.success("uninstall", entry);
        run.status().markFalse(Conditions.RELEASED, "UninstallSucceeded", message);
        run.event("UninstallSucceeded", message);
      }
    } catch (WeirException e) {
      if (e instanceof Failure failure && failure.isWaiting()) {
        throw failure;
      }
      String message =
          "Helm uninstall failed for " + Conditions.describe(entry) + ": " + e.getMessage();
      run.status().markFalse(Conditions.RELEASED, "UninstallFailed", message);
      throw new WeirException(message, e);
    }
  }

  /** After a failed install or upgrade. False if this failed too. */
  boolean remediate(Uninstalling.Deletion deletion) {
    String subject =
        "Helm uninstall remediation for " + Conditions.describe(history.newest().orElseThrow());
    try {
      remove(
          History.UNINSTALL.equals(history.newest().orElseThrow().action())
              ? History.UNINSTALL
              : History.REMEDIATION,
          deletion);
      conditions.succeeded(Conditions.REMEDIATED, "UninstallSucceeded", subject + " succeeded");
      return true;
    } catch (WeirException e) {
      conditions.failed(
          Conditions.REMEDIATED, "UninstallFailed", subject + " failed: " + e.getMessage());
      return false;
    }
  }

  /** False if there is no release, or it is not ours any more. */
  private boolean remove(String action, Uninstalling.Deletion deletion) {
    Release latest = storage.latest().orElse(null);
    if (latest == null) {
      return false;
    }
    history.newest().ifPresent(conditions::concern);
    Uninstalling uninstalling =
        new Uninstalling(
            target, storage, pruner, release -> history.uninstalling(release, action), limits);
    Optional<Owner> heir = uninstalling.otherMakerOf(latest);
    if (heir.isPresent()) {
      target
          .run()
          .warning(
              "OwnershipConflict",
              "release %s is not uninstalled, since %s made its latest revision"
                  .formatted(latest, heir.get()));
      return false;
    }
    uninstalling.uninstall(latest, conditions.policies().uninstall(), deletion);
    return true;
  }
}
