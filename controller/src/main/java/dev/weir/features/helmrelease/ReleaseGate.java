package dev.weir.features.helmrelease;

import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.engines.gate.DeployRecord;
import dev.weir.services.cluster.Target;
import dev.weir.services.gate.Admission;
import dev.weir.services.gate.Candidate;
import dev.weir.services.gate.Gates;
import dev.weir.services.gate.Passage;
import dev.weir.services.gate.Passage.Work;
import dev.weir.services.release.Action;
import dev.weir.services.release.Drafts;
import dev.weir.services.release.Release;
import dev.weir.services.runtime.Failure;
import dev.weir.services.runtime.Outcome;
import dev.weir.values.fault.Headline;
import dev.weir.values.manifest.ObjectId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts one run's steps before the gates.
 *
 * <p>Every change of a release, wherever it comes from, makes the {@link StateMachine} ask for a
 * {@link Step.Deploy}, so that is the step which the gates hold. Tests and remedies belong to a
 * change that has passed, and only a rollback takes their place.
 *
 * <p>Call {@link #approach} once the goal is known, then {@link #before} for each step.
 */
final class ReleaseGate {
  /** What a run wants. */
  private record Wanted(StateMachine state, Target target, List<ObjectId> heldDependencies) {}

  private final ReleaseVersions versions;
  private final Passage passage;
  private final Drafts drafts;
  private final KeptRelease kept;
  private @Nullable Wanted wanted;

  /** What the gates have last answered for in this run. */
  private @Nullable Work asked;

  ReleaseGate(ReleaseVersions versions, Drafts drafts, KeptRelease kept) {
    this.versions = versions;
    this.passage = versions.passage();
    this.drafts = drafts;
    this.kept = kept;
  }

  void approach(StateMachine state, Target target, List<ObjectId> heldDependencies) {
    wanted = new Wanted(state, target, heldDependencies);
    versions.learn(state.goal().given());
    if (!passage.isInForce() && heldDependencies.isEmpty()) {
      state.attempts().record();
    }
  }

  /** Empty if the step may be taken. Otherwise the run has kept the release as the gates say. */
  Optional<Outcome> before(Step step) {
    if (step instanceof Step.Unlock || step instanceof Step.CatchUp) {
      return Optional.empty();
    }
    Work work =
        switch (step) {
          case Step.Deploy _ -> Work.RELEASE;
          case Step.InSync _ -> Work.APPLY;
          default -> Work.NONE;
        };
    boolean isPinned = Failure.during(Gates.FAILED, this::pinIfFailed);
    if (!isPinned && (asked == Work.RELEASE || asked == work)) {
      return Optional.empty();
    }
    Candidate candidate = Failure.during(Gates.FAILED, () -> candidateFor(step));
    Admission admission =
        passage.admit(candidate, Objects.requireNonNull(wanted).heldDependencies(), work);
    asked = work;
    if (admission instanceof Admission.Apply) {
      state().attempts().record();
      return Optional.empty();
    }
    return Optional.of(kept.keep(admission));
  }

  private Candidate candidateFor(Step step) {
    noteRemedy();
    return switch (step) {
      case Step.InSync _ -> candidates().inSync(false);
      case Step.Deploy deploy -> candidates().wanted(deploy.action());
      default -> candidates().wanted(state().attempts().lastAction().orElse(Action.UPGRADE));
    };
  }

  /** Call when the release is in sync and Ready says so. */
  void inSync() {
    passage.applied();
    if (asked == Work.RELEASE && passage.isInForce()) {
      Failure.during(Gates.FAILED, () -> candidates().inSync(true));
    }
    passage.healthy();
  }

  /** For a run that fails: what is applied is healed, and a rollback goes on, all the same. */
  void afterFailure() {
    if (asked == null) {
      passage.admitWithoutCandidate().ifPresent(kept::keepSilently);
    }
  }

  /** Whether a policy has just now decided to roll back. */
  private boolean pinIfFailed() {
    if (!passage.rollsBack() || !hasFailed()) {
      return false;
    }
    // The revision is gone if the change has renamed the release.
    boolean canReturn =
        passage
            .record()
            .flatMap(DeployRecord::fallback)
            .flatMap(versions::detailsOf)
            .flatMap(details -> versions.revisionWith(details.stored()))
            .isPresent();
    if (canReturn) {
      passage.unhealthy(
          new Conditions(versions.access().run(), state().policies())
              .failure()
              .map(Headline::of)
              .orElse("release failed"));
    }
    return canReturn;
  }

  /** An action that was only cut short has not counted as a failure. */
  private boolean hasFailed() {
    Attempts attempts = state().attempts();
    return attempts.lastAction().filter(action -> attempts.failuresOf(action) > 0).isPresent()
        && state()
            .history()
            .newest()
            .filter(entry -> entry.status().equals(Release.FAILED) || History.hasFailedTest(entry))
            .isPresent();
  }

  /** After Flux's own rollback, the next change is shown against the revision that is back. */
  private void noteRemedy() {
    DeployRecord record = passage.record().orElse(null);
    ReleaseSnapshot entry = state().history().newest().orElse(null);
    if (record != null
        && record.pin() == null
        && !record.begun().isEmpty()
        && entry != null
        && Action.ROLLBACK.toString().equals(entry.action())
        && versions.applied().filter(record.undoing()::isAt).isPresent()) {
      passage.undone();
    }
  }

  private ReleaseCandidates candidates() {
    return new ReleaseCandidates(
        versions, state(), Objects.requireNonNull(wanted).target(), drafts);
  }

  private StateMachine state() {
    return Objects.requireNonNull(wanted).state();
  }
}
