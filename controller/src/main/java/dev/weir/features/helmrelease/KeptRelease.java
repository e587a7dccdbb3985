package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.HelmReleaseSpec;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.engines.gate.Pin;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Prune;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.VersionSnapshot;
import dev.weir.services.release.Action;
import dev.weir.services.release.ActionOptions;
import dev.weir.services.release.Actions;
import dev.weir.services.release.FailedRelease;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleaseListener;
import dev.weir.services.release.ReleasePruner;
import dev.weir.services.release.Storage;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.SpecDuration;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * Keeps a release at the applied version while a change waits, or returns it to the one that it is
 * pinned to. It needs only Helm's storage and the spec on record, and neither chart nor values.
 */
record KeptRelease(
    ReleaseVersions versions,
    Function<HelmReleaseSpec, HealthRules> rules,
    Applier applier,
    Pruner pruner) {

  Outcome keep(Admission admission) {
    Duration interval = SpecDuration.of("interval", versions.access().object().spec().interval());
    Optional<VersionSnapshot> snapshot =
        admission instanceof Admission.Restore(VersionSnapshot target)
            ? Optional.of(target)
            : admission.healed();
    if (snapshot.isEmpty() || versions.access().recordedId().isEmpty()) {
      return versions.passage().rest(interval);
    }
    Keeper keeper = new Keeper(ReleaseDetails.of(snapshot.get()));
    if (admission instanceof Admission.Restore && !keeper.restore()) {
      return new Outcome.Superseded();
    }
    keeper.summarize();
    if (admission instanceof Admission.Restore) {
      versions.passage().applied();
      versions.passage().healthy();
    }
    keeper.heal();
    return new Outcome.Done(interval);
  }

  /** The same for a run whose Ready tells of its own failure. */
  void keepSilently(Admission admission) {
    if (admission instanceof Admission.Restore) {
      keep(admission);
    } else if (versions.access().recordedId().isPresent()) {
      admission.healed().ifPresent(applied -> new Keeper(ReleaseDetails.of(applied)).heal());
    }
  }

  /** One run's work on the version to keep. */
  private final class Keeper implements ReleaseListener {
    private final ReconcileContext run = versions.access().run();
    private final History history = versions.access().history();
    private final ReleaseDetails details;
    private final HelmReleaseSpec spec;
    private final Target target;
    private final Storage storage;
    private final Conditions conditions;
    private final Actions actions;

    Keeper(ReleaseDetails details) {
      ReleaseAccess access = versions.access();
      HelmRelease form = details.formOf(access.object());
      this.details = details;
      this.spec = form.spec();
      this.target = Failure.during("RESTClientError", () -> access.targetOf(form));
      this.storage = access.recordedStorage().orElseThrow();
      this.conditions = new Conditions(run, new Policies(spec, run.settings(), rules.apply(spec)));
      this.actions = new Actions(target, storage, pruner, this, access.limits());
    }

    /** False if it was given up, or has to wait. */
    boolean restore() {
      Optional<Release> latest = Failure.during("StateError", this::settledLatest);
      if (latest
          .filter(last ->
              last.status().equals(Release.DEPLOYED)
                  && last.contentDigest().equals(details.stored()))
          .isEmpty()) {
        if (PausedRelease.holdsUp("The rollback", target) || !rollBack()) {
          return false;
        }
      } else if (!history.verify(latest.get())) {
        began(latest.get());
      }
      // A change that is let through after all starts with all its retries.
      Attempts.forgetFailures(run);
      run.status().set("observedPostRenderersDigest", details.postRenderers());
      run.status().set("observedCommonMetadataDigest", details.commonMetadata());
      run.status().remove(Conditions.REMEDIATED, Conditions.TESTED);
      run.status()
          .markTrue(
              Conditions.RELEASED, "RollbackSucceeded", Conditions.success("rollback", newest()));
      return true;
    }

    /** Ends what a kill has left half done. */
    private Optional<Release> settledLatest() {
      Optional<Release> latest = storage.latest();
      latest.filter(last -> last.status().startsWith("pending-")).ifPresent(actions::unlock);
      if (latest.filter(history::lagsBehind).isPresent()) {
        latest
            .filter(last -> last.status().equals(Release.DEPLOYED))
            .ifPresent(actions::supersedeAllBut);
        history.catchUp(storage);
      }
      return latest;
    }

    private boolean rollBack() {
      Release goal =
          Failure.during("StateError", () -> versions.revisionWith(details.stored()))
              .orElseThrow(() ->
                  Failure.retry(
                      "MissingRollbackTarget",
                      "The revision to roll back to has left Helm's storage; end the rollback with `weir resume HelmRelease/%s`"
                          .formatted(run.key())));
      ActionOptions options = conditions.policies().optionsFor(Action.ROLLBACK);
      boolean isRemedy =
          versions.passage().record().map(DeployRecord::pin).filter(Pin::isAutomatic).isPresent();
      String subject =
          "Helm rollback to release %s with chart %s@%s"
              .formatted(goal, goal.chart("name"), goal.chart("version"));
      try {
        actions.rollBack(goal, isRemedy ? options : options.with(ActionOptions.Flag.PRUNE));
      } catch (WeirException e) {
        if (e instanceof FailedRelease failed && failed.wasInterrupted()) {
          run.waker().wake();
          return false;
        }
        throw Failure.retry("RollbackFailed", subject + " failed: " + e.getMessage());
      }
      run.event("RollbackSucceeded", subject + " succeeded");
      return true;
    }

    /** Ready tells of the last action, and not of the change that waits. */
    void summarize() {
      history.newest().ifPresent(conditions::concern);
      if (run.status().condition(Conditions.RELEASED).isEmpty()) {
        versions.passage().rest(Duration.ZERO);
      } else {
        run.status().remove(Status.RECONCILING, Status.STALLED);
        conditions.summarize();
      }
    }

    /** A revision that has failed, or that somebody else has made, is left as it is. */
    void heal() {
      ReleaseSnapshot entry = newest();
      if (!entry.status().equals(Release.DEPLOYED)
          || !Failure.during("StateError", this::isAsRecorded)) {
        return;
      }
      if (Pruner.isUnfinished(run)) {
        Failure.during(
            Prune.FAILED,
            () ->
                new ReleasePruner(target, pruner, storage, versions.access().limits())
                    .pruneLeftovers());
      }
      new Drift(target, applier)
          .checkWhatIsServed(spec, entry, () -> actions.desired(storage.latest().orElseThrow()));
      target.dropUnfollowed();
    }

    private boolean isAsRecorded() {
      return history.isKnownToMatch(storage)
          || storage.latest().filter(history::verify).isPresent();
    }

    private ReleaseSnapshot newest() {
      return history.newest().orElseThrow();
    }

    @Override
    public void began(Release release) {
      history.add(release, Action.ROLLBACK, history.ociDigestAt(release.chart("version")));
      history.cut(conditions.policies().onFailureOf(Action.UPGRADE));
      conditions.concern(newest());
      conditions.running("rollback", conditions.policies().optionsFor(Action.ROLLBACK).timeout());
    }

    @Override
    public void changed(Release release) {
      history.update(release);
    }

    /** A new spec may be the fix. If it is not, the next run rolls back again. */
    @Override
    public boolean isOutdated() {
      return now()
          .filter(now -> now.metadata().generation() == run.metadata().generation())
          .isEmpty();
    }

    @Override
    public boolean isAbandoned() {
      return now().filter(now -> now.metadata().deletionTimestamp() == null).isEmpty();
    }

    private Optional<HelmRelease> now() {
      run.pauses().confirm();
      return run.store(HelmRelease.KIND).get(run.key());
    }
  }
}
