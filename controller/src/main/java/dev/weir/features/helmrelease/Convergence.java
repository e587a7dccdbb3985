package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmRelease;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.meta.GoDuration;
import dev.weir.services.cluster.Target;
import dev.weir.services.deploy.Applier;
import dev.weir.services.deploy.Handover;
import dev.weir.services.deploy.Pruner;
import dev.weir.services.release.Action;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.Release;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Headline;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** One run's loop: takes the step that is due until the release is in sync or has to wait. */
final class Convergence {
  /** When the interval after the last run that found the release in sync ends. */
  private static final class Routine {
    private Instant due = Instant.EPOCH;
  }

  private final StateMachine state;
  private final Target target;
  private final ReconcileContext run;
  private final Conditions conditions;
  private final Releasing releasing;
  private final Applier applier;
  private final Pruner pruner;
  private final ForeignUninstall foreignUninstall;
  private final ReleaseGate gate;

  Convergence(
      StateMachine state,
      ReleaseGate gate,
      Target target,
      Drafts drafts,
      Applier applier,
      Pruner pruner) {
    this.gate = gate;
    this.pruner = pruner;
    this.state = state;
    this.target = target;
    this.run = target.run();
    this.conditions = new Conditions(run, state.policies());
    this.releasing = new Releasing(state, target, conditions, drafts, pruner);
    this.applier = applier;
    this.foreignUninstall = new ForeignUninstall(state, run);
  }

  Outcome run() {
    Set<Class<?>> taken = new HashSet<>();
    while (true) {
      Step step = Failure.during("StateError", () -> next(taken.contains(Step.Deploy.class)));
      Optional<Outcome> kept = gate.before(step);
      if (kept.isPresent()) {
        return kept.get();
      }
      if (PausedRelease.holdsUp(step, target)) {
        return awaitPause();
      }
      Optional<Outcome> outcome = taken.add(step.getClass()) ? take(step) : Optional.of(later());
      if (outcome.isPresent()) {
        return outcome.get();
      }
    }
  }

  /**
   * The generation stays unobserved, and the deployed revision's other objects are still healed.
   */
  private Outcome awaitPause() {
    state.attempts().putOff();
    if (!run.status().isTrue(Status.READY)) {
      conditions.summarize();
    }
    healDeployed();
    return new Outcome.Superseded();
  }

  private void healDeployed() {
    state
        .history()
        .newest()
        .filter(entry -> entry.status().equals(Release.DEPLOYED))
        .filter(entry ->
            state.storage().latest().filter(last -> History.describes(entry, last)).isPresent())
        .ifPresent(this::checkDrift);
  }

  private Step next(boolean hasDeployed) {
    Step step = state.next(!run.isRequested());
    return step instanceof Step.InSync && !hasDeployed && foreignUninstall.hasGoneOn()
        ? new Step.Deploy(Action.UPGRADE, false)
        : step;
  }

  /** Empty if the run goes on. */
  private Optional<Outcome> take(Step step) {
    return switch (step) {
      case Step.Deploy deploy -> deploy(deploy);
      case Step.Unlock(Release pending) -> unlock(pending);
      case Step.CatchUp(Release ended) -> {
        releasing.catchUp(ended);
        yield Optional.empty();
      }
      case Step.Test _ -> {
        releasing.test(state.policyOrUpgrade());
        yield Optional.empty();
      }
      case Step.RollBack rollBack ->
          Optional.of(releasing.rollBack(rollBack) ? stallOrLater() : new Outcome.Superseded());
      case Step.Uninstall _ -> Optional.of(uninstall());
      case Step.Stall stall -> Optional.of(stall(stall));
      case Step.InSync _ -> Optional.of(inSync());
    };
  }

  private Optional<Outcome> deploy(Step.Deploy step) {
    try {
      return releasing.deploy(step) ? Optional.empty() : Optional.of(new Outcome.Superseded());
    } catch (Failure failure) {
      if (Handover.isAwaited(failure)) {
        healDeployed();
      }
      throw failure;
    }
  }

  /**
   * A helm command at work looks like drift, which starts a run at once. It is left alone until it
   * ends, or for as long as Flux would not have looked.
   */
  private Optional<Outcome> unlock(Release pending) {
    Instant due = run.memory(Routine.class, Routine::new).due;
    // An uninstall takes the application away, so it gets no longer than one of ours would.
    Instant end =
        pending
            .time("deleted")
            .map(began -> began.plus(state.policies().uninstall().timeout()))
            .filter(due::isAfter)
            .orElse(due);
    Duration grace = Duration.between(Instant.now(), end);
    HelmRelease object = state.goal().object();
    if (Drift.isOn(object.spec())
        && grace.isPositive()
        && !run.isRequested()
        && object.status().observedGeneration() == object.metadata().generation()
        && state
            .history()
            .newest()
            .filter(entry ->
                entry.version() < pending.version()
                    || pending.status().equals(Release.UNINSTALLING))
            .isPresent()) {
      state.storage().wakeOnChange(pending.version());
      return Optional.of(new Outcome.Done(grace));
    }
    if (pending.status().equals(Release.UNINSTALLING)) {
      foreignUninstall.awaitEnd(pending);
      foreignUninstall.overtake(pending);
    }
    releasing.unlock(pending);
    return Optional.empty();
  }

  private Outcome uninstall() {
    conditions.remediating("uninstall", state.policies().uninstall().timeout());
    if (!new Uninstaller(
            target, state.storage(), pruner, state.history(), conditions, state.goal().limits())
        .remediate(releasing.remedy())) {
      state.attempts().failed();
      return later();
    }
    // Even with no upgrade left to try, an install follows.
    return state.policyOrUpgrade().action() == Action.UPGRADE ? later() : stallOrLater();
  }

  private Outcome stallOrLater() {
    return state.exhaustion(state.policyOrUpgrade()).map(this::stall).orElseGet(this::later);
  }

  private Outcome stall(Step.Stall stall) {
    releasing.pruneLeftovers(false);
    conditions.summarize();
    if (run.status()
        .condition(Status.READY)
        .filter(ready -> ready.status().equals("False"))
        .isEmpty()) {
      run.status().markFalse(Status.READY, stall.reason(), stall.message());
    }
    String cause = conditions.failure().map(failure -> ": " + Headline.of(failure)).orElse("");
    run.status().markTrue(Status.STALLED, stall.reason(), stall.message() + cause);
    return new Outcome.Done(Duration.ZERO);
  }

  private Outcome later() {
    releasing.pruneLeftovers(false);
    conditions.summarize();
    Optional<Duration> interval =
        state.policyOrUpgrade().retryInterval().filter(Duration::isPositive);
    run.status()
        .markTrue(
            Status.RECONCILING,
            "ProgressingWithRetry",
            interval
                .map(wait -> "retrying after " + GoDuration.format(wait))
                .orElse("Retrying after a failure"));
    return interval.<Outcome>map(Outcome.Done::new).orElseGet(Outcome.Unfinished::new);
  }

  private Outcome inSync() {
    ReleaseSnapshot entry = state.history().newest().orElseThrow();
    state.history().cut(state.policyOrUpgrade());
    state.attempts().observePostRendering();
    run.status().set("storageNamespace", state.goal().id().storageNamespace());
    conditions.concern(entry);
    releasing.pruneLeftovers(true);
    releasing.listObjectsIfUnlisted();
    conditions.inSync(entry);
    gate.inSync();
    Duration interval = state.policies().interval();
    run.memory(Routine.class, Routine::new).due = Instant.now().plus(interval);
    checkDrift(entry);
    target.dropUnfollowed();
    return new Outcome.Done(interval);
  }

  private void checkDrift(ReleaseSnapshot entry) {
    new Drift(target, applier)
        .checkWhatIsServed(state.goal().object().spec(), entry, releasing::desired);
  }
}
