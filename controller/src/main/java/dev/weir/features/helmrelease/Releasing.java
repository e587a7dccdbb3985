package dev.weir.features.helmrelease;

import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.engines.chart.Chart;
import dev.weir.engines.chart.Hook;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Handover;
import dev.weir.services.deploy.Prune;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.desired.DesiredObject;
import dev.weir.services.release.Action;
import dev.weir.services.release.ActionOptions;
import dev.weir.services.release.Actions;
import dev.weir.services.release.Draft;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.FailedRelease;
import dev.weir.services.release.Release;
import dev.weir.services.release.ReleaseListener;
import dev.weir.services.release.ReleasePruner;
import dev.weir.services.release.Storage;
import dev.weir.services.release.StoredHook;
import dev.weir.services.release.Uninstalling;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Takes the steps that write a release, and puts each on record in the status. */
final class Releasing implements ReleaseListener {
  private final DesiredRelease goal;
  private final ReconcileContext run;
  private final Target target;
  private final Storage storage;
  private final Policies policies;
  private final History history;
  private final Attempts attempts;
  private final Conditions conditions;
  private final Drafts drafts;
  private final Actions actions;
  private final Pruner pruner;
  private Consumer<Release> onBegun = _ -> {};

  /** Whether a kill may have kept from the status what the last action has pruned or held. */
  private boolean pruneIsUnrecorded;

  Releasing(
      StateMachine state, Target target, Conditions conditions, Drafts drafts, Pruner pruner) {
    this.pruner = pruner;
    this.goal = state.goal();
    this.run = target.run();
    this.target = target;
    this.storage = state.storage();
    this.policies = state.policies();
    this.history = state.history();
    this.attempts = state.attempts();
    this.conditions = conditions;
    this.drafts = drafts;
    this.actions = new Actions(target, storage, pruner, this, goal.limits());
  }

  /** False if it was given up for a newer goal. A failure that stored nothing ends the run. */
  boolean deploy(Step.Deploy step) {
    Action action = step.action();
    ActionOptions options =
        storage.unfinishedInstall().isPresent()
            ? policies.optionsToResumeInstall(action)
            : policies.optionsFor(action);
    Chart chart = goal.chart().loaded().get();
    String failure = goal.failureOf(action);
    run.annotateEvents("revision", chart.metadata().version());
    run.annotateEvents("token", goal.valuesDigest().toString());
    attempts.begin(action);
    Instant start = Instant.now();
    try {
      Draft draft = drafts.prepare(target, storage, goal.orderFor(action, options));
      goal.warnOfUnreadValues(target);

      onBegun =
          release -> {
            if (step.anew()) {
              history.clear();
            }
            run.status().remove(Conditions.REMEDIATED, Conditions.TESTED);
            record(release, action, goal.chart().version().ociDigest());
            conditions.running(action.toString(), options.timeout());
          };
      actions.deploy(action, draft, options);
      deployed(action);
    } catch (FailedRelease e) {
      if (e.wasInterrupted()) {
        return canceled(Conditions.RELEASED, failure + e.getMessage());
      }
      attempts.failedForGood();
      conditions.failed(Conditions.RELEASED, action.title() + "Failed", failure + e.getMessage());
    } catch (WeirException e) {
      if (Handover.isAwaited(e)) {
        throw e;
      }
      if (run.pauses().own().isPresent() || !run.pauses().ofObjects().isEmpty()) {
        // A pause has stopped the writing of the chart's CRDs, before any revision was stored.
        run.waker().wake();
        return false;
      }
      attempts.failed();
      run.status()
          .markFalse(Conditions.RELEASED, action.title() + "Failed", failure + e.getMessage());
      throw Failure.retry(action.title() + "Failed", failure + e.getMessage());
    } finally {
      attempts.took(Duration.between(start, Instant.now()));
    }
    return true;
  }

  private void deployed(Action action) {
    String message = Conditions.success(action.toString(), newest());
    conditions.succeeded(Conditions.RELEASED, action.title() + "Succeeded", message);
    if (policies.runsTests()) {
      run.status()
          .markUnknown(
              Conditions.TESTED,
              "AwaitingTests",
              "Helm "
                  + action
                  + " succeeded for "
                  + Conditions.describe(newest())
                  + ", which is awaiting tests");
    } else {
      forgiveIfRetrying(action);
    }
  }

  /** False if it was given up for a newer goal. */
  boolean rollBack(Step.RollBack step) {
    ActionOptions options = policies.optionsFor(Action.ROLLBACK);
    String subject = "Helm rollback to previous " + Conditions.describe(step.entry());

    onBegun =
        release -> {
          record(release, Action.ROLLBACK, History.ociDigestOf(step.entry()));

          conditions.remediating("rollback", options.timeout());
        };
    try {
      actions.rollBack(step.target(), options);
      conditions.succeeded(Conditions.REMEDIATED, "RollbackSucceeded", subject + " succeeded");
    } catch (WeirException e) {
      if (e instanceof FailedRelease failed && failed.wasInterrupted()) {
        return canceled(Conditions.REMEDIATED, subject + " failed: " + e.getMessage());
      }
      attempts.failed();
      conditions.failed(
          Conditions.REMEDIATED, "RollbackFailed", subject + " failed: " + e.getMessage());
    }
    return true;
  }

  void unlock(Release pending) {
    String message =
        "Unlocked Helm release %s with chart %s@%s in %s state"
            .formatted(pending, pending.chart("name"), pending.chart("version"), pending.status());
    Failure.during(
        "PendingRelease",
        () -> {
          if (pending.status().equals(Release.UNINSTALLING)) {
            actions.abandonUninstall(pending);
          } else {
            actions.unlock(pending);
          }
        });
    if (!isRemedyOnRecord()) {
      run.status().markFalse(Conditions.RELEASED, "PendingRelease", message);
    }
    run.event("PendingRelease", message);
  }

  void catchUp(Release ended) {
    if (ended.status().equals(Release.DEPLOYED)) {
      Failure.during("StateError", () -> actions.supersedeAllBut(ended));
      pruneIsUnrecorded = true;
    }
    history.catchUp(storage);
    if (!isRemedyOnRecord()) {
      // It tells of the action before.
      run.status().remove(Conditions.RELEASED);
    } else if (ended.status().equals(Release.DEPLOYED)) {
      run.status()
          .markTrue(
              Conditions.REMEDIATED, "RollbackSucceeded", Conditions.success("rollback", newest()));
    }
  }

  /** Whether it was a rollback that a kill cut short. The failure that led to it then stays. */
  private boolean isRemedyOnRecord() {
    return conditions.failure().isPresent()
        && history
            .newest()
            .filter(entry -> Action.ROLLBACK.toString().equals(entry.action()))
            .isPresent();
  }

  void test(Policies.OnFailure policy) {
    Release release = storage.latest().orElseThrow();
    Predicate<StoredHook> selected = hook -> policies.selectsTest(hook.name());
    List<StoredHook> tests = release.hooksAt(Hook.Event.TEST).stream().filter(selected).toList();
    conditions.concern(newest());
    if (!tests.isEmpty()) {
      conditions.running("test", policies.testTimeout());
    }
    Optional<WeirException> failure =
        tests.isEmpty()
            ? Optional.empty()
            : Failure.during(
                "TestFailed", () -> actions.test(release, selected, policies.testTimeout()));
    history.tested(release, selected);
    if (failure.isEmpty()) {
      String result =
          tests.isEmpty()
              ? "no test hooks"
              : tests.size()
                  + (tests.size() == 1 ? " test hook" : " test hooks")
                  + " completed successfully";
      conditions.succeeded(
          Conditions.TESTED, "TestSucceeded", Conditions.success("test", newest()) + ": " + result);
      forgiveIfRetrying(policy.action());
      return;
    }
    if (policy.ignoresTests()) {
      attempts.failed();
    } else {
      attempts.failedForGood();
    }
    conditions.failed(
        Conditions.TESTED,
        "TestFailed",
        "Helm test failed for "
            + Conditions.describe(newest())
            + ": "
            + failure.get().getMessage());
  }

  /** How a due uninstall deletes. One that a new name began, since reverted, ends as it began. */
  Uninstalling.Deletion remedy() {
    return History.UNINSTALL.equals(newest().action())
        ? (objects, propagation) ->
            objects.uninstallFor(
                drafts.dryRun(target, storage, goal.orderFor(Action.INSTALL, policies)),
                propagation)
        : ReleasePruner::uninstallAsRemedy;
  }

  /**
   * Judges again what earlier actions have dropped and not deleted. Without any, it is free.
   *
   * @param inSync false if the spec may want objects that the release lacks
   */
  void pruneLeftovers(boolean inSync) {
    if (Pruner.isUnfinished(run) || (inSync && pruneIsUnrecorded)) {
      Failure.during(
          Prune.FAILED,
          () ->
              new ReleasePruner(target, pruner, storage, goal.limits())
                  .pruneLeftovers(
                      drafts.crdsOf(
                          target, goal.object(), goal.chart().loaded().get(), goal.values()),
                      inSync
                          ? Optional.empty()
                          : Optional.of(
                              drafts.dryRun(
                                  target, storage, goal.orderFor(Action.UPGRADE, policies)))));
    }
  }

  /**
   * A release that an older Flux made has no inventory. It needs one, since that is all there is to
   * delete by once Helm's storage has gone with its namespace.
   */
  void listObjectsIfUnlisted() {
    if (!run.status().get("inventory").isObject()) {
      Failure.during(
          "StateError",
          () -> new ReleasePruner(target, pruner, storage, goal.limits()).listObjects());
    }
  }

  List<DesiredObject> desired() {
    return actions.desired(
        storage
            .latest()
            .orElseThrow(() -> new WeirException("the release has left Helm's storage")));
  }

  private void record(Release release, Action action, String ociDigest) {
    history.add(release, action, ociDigest);
    conditions.concern(newest());
    if (action == Action.ROLLBACK) {
      attempts.forgetPostRendering();
    } else {
      attempts.observePostRendering();
    }
    run.status().set("storageNamespace", goal.id().storageNamespace());
  }

  private void forgiveIfRetrying(Action action) {
    if (policies.onFailureOf(action).retryInterval().isPresent()) {
      attempts.reset();
    }
  }

  private boolean canceled(String condition, String message) {
    run.status().markFalse(condition, "HealthCheckCanceled", message);
    run.event("HealthCheckCanceled", message);
    // The pause that has stopped an action may have been found by no watch.
    if (!run.pauses().uncopied().isEmpty()) {
      run.waker().wake();
    }
    return false;
  }

  private ReleaseSnapshot newest() {
    return history.newest().orElseThrow();
  }

  @Override
  public void began(Release release) {
    onBegun.accept(release);
  }

  @Override
  public void changed(Release release) {
    history.update(release);
  }

  @Override
  public boolean isOutdated() {
    run.pauses().confirm();
    return goal.isOutdated(run);
  }

  @Override
  public boolean isAbandoned() {
    run.pauses().confirm();
    return goal.isAbandoned(run);
  }
}
