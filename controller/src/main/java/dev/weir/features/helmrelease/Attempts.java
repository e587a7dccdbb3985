package dev.weir.features.helmrelease;

import dev.weir.api.helm.HelmReleaseStatus;
import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.meta.GoDuration;
import dev.weir.engines.gate.GateMark;
import dev.weir.engines.release.ChartVersion;
import dev.weir.engines.release.Digest;
import dev.weir.services.release.Action;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The status fields that say what was last tried, and how often it has failed. Nothing is written
 * before {@link #record}, so a change that waits at a gate is no attempt.
 */
final class Attempts {
  private static final String ALL = "failures";
  private static final String RESET_AT = "reconcile.fluxcd.io/resetAt";

  private final ReconcileContext run;
  private final DesiredRelease goal;
  private final Map<String, Long> counts = new HashMap<>();
  private Optional<Action> lastAction;
  private boolean forced;
  private boolean isOnRecord;

  /** Starts the counts afresh if the goal is a new one, or someone has asked for that. */
  Attempts(DesiredRelease goal, ReconcileContext run) {
    this.run = run;
    this.goal = goal;
    HelmReleaseStatus before = goal.object().status();
    lastAction =
        Stream.of(Action.values())
            .filter(action -> action.toString().equals(before.lastAttemptedReleaseAction()))
            .findFirst();
    forced = isAskedFor(DesiredRelease.FORCE_AT, before.lastHandledForceAt());
    ChartVersion version = goal.chart().version();
    if (isAskedFor(RESET_AT, before.lastHandledResetAt())
        || before.lastAttemptedGeneration() != run.metadata().generation()
        || !version.version().equals(before.lastAttemptedRevision())
        || !goal.valuesDigest().matches(before.lastAttemptedConfigDigest())) {
      reset();
    } else {
      counts.put(ALL, before.failures());
      counts.put(fieldOf(Action.INSTALL), before.installFailures());
      counts.put(fieldOf(Action.UPGRADE), before.upgradeFailures());
    }
  }

  /** Says that the goal is what is tried from now on. */
  void record() {
    if (isOnRecord) {
      return;
    }
    isOnRecord = true;
    if (counts.isEmpty()) {
      forgetFailures(run);
    }
    ChartVersion version = goal.chart().version();
    Status status = run.status();
    Map.of(DesiredRelease.FORCE_AT, "lastHandledForceAt", RESET_AT, "lastHandledResetAt")
        .forEach((annotation, field) ->
            Optional.ofNullable(run.metadata().annotations().get(annotation))
                .ifPresent(token -> status.set(field, token)));
    status.set("lastAttemptedGeneration", run.metadata().generation());
    status.set("lastAttemptedRevision", version.version());
    status.set(
        "lastAttemptedRevisionDigest", version.ociDigest().isEmpty() ? null : version.ociDigest());
    status.set("lastAttemptedConfigDigest", goal.valuesDigest().toString());
    status.set("lastAttemptedValuesChecksum", null);
    status.set("lastReleaseRevision", null);
  }

  /**
   * Whether {@code flux reconcile --force} has asked for an install or upgrade that is still due.
   */
  boolean isForced() {
    return forced;
  }

  /** Leaves a forced action due, for a run that cannot take it yet. */
  void putOff() {
    if (forced) {
      run.status().set("lastHandledForceAt", goal.object().status().lastHandledForceAt());
    }
  }

  /** Its policy is the one in force. */
  Optional<Action> lastAction() {
    return lastAction;
  }

  long failuresOf(Action action) {
    return counts.getOrDefault(fieldOf(action), 0L);
  }

  void begin(Action action) {
    forced = false;
    lastAction = Optional.of(action);
    run.status().set("lastAttemptedReleaseAction", action.toString());
  }

  void took(Duration duration) {
    run.status()
        .set(
            "lastAttemptedReleaseActionDuration",
            GoDuration.format(duration.truncatedTo(ChronoUnit.MILLIS)));
  }

  /** Counts a failure that uses up no retry. */
  void failed() {
    count(ALL);
  }

  /** Counts a failure against the retries of the last install or upgrade. */
  void failedForGood() {
    failed();
    lastAction.ifPresent(action -> count(fieldOf(action)));
  }

  void reset() {
    counts.clear();
    if (isOnRecord) {
      forgetFailures(run);
    }
  }

  static void forgetFailures(ReconcileContext run) {
    Stream.of(ALL, fieldOf(Action.INSTALL), fieldOf(Action.UPGRADE))
        .forEach(field -> run.status().set(field, null));
  }

  /** Puts on record that the release has had the spec's post-renderers and common metadata. */
  void observePostRendering() {
    run.status()
        .set(
            "observedPostRenderersDigest",
            goal.postRenderersDigest().map(Digest::toString).orElse(null));
    run.status()
        .set(
            "observedCommonMetadataDigest",
            goal.commonMetadataDigest().map(Digest::toString).orElse(null));
  }

  /**
   * A rollback has undone the failed revision's post-rendering. The earlier digests are known only
   * if the run began with a deployed release.
   */
  void forgetPostRendering() {
    HelmReleaseStatus before = goal.object().status();
    boolean isKnown =
        before.history().stream().limit(1).anyMatch(entry -> entry.status().equals("deployed"));
    run.status()
        .set("observedPostRenderersDigest", isKnown ? before.observedPostRenderersDigest() : null);
    run.status()
        .set(
            "observedCommonMetadataDigest", isKnown ? before.observedCommonMetadataDigest() : null);
  }

  /** Whether the spec's post-renderers or common metadata are not those of the newest entry. */
  boolean isPostRenderingNew(ReleaseSnapshot newest) {
    HelmReleaseStatus before = goal.object().status();
    // A generation whose change has waited at a gate is observed, and is yet to be released.
    if (before.observedGeneration() == run.metadata().generation()
        && !mayHaveWaited(before)
        && !Action.ROLLBACK.toString().equals(newest.action())) {
      return false;
    }
    HelmReleaseStatus now = run.status().as(HelmReleaseStatus.class);
    return differs(goal.postRenderersDigest(), now.observedPostRenderersDigest())
        || differs(goal.commonMetadataDigest(), now.observedCommonMetadataDigest());
  }

  private static boolean mayHaveWaited(HelmReleaseStatus before) {
    return before.conditions().stream()
        .anyMatch(condition ->
            List.of(Status.CHANGE_HELD, GateMark.TYPE).contains(condition.type())
                || (condition.type().equals(Status.READY) && !condition.status().equals("True")));
  }

  private static boolean differs(Optional<Digest> wanted, @Nullable String observed) {
    return wanted.map(digest -> !digest.matches(observed)).orElse(observed != null);
  }

  /** A request that has met a closed gate is still open when the gate is. */
  private boolean isAskedFor(String annotation, @Nullable String handled) {
    Map<String, String> annotations = run.metadata().annotations();
    String token = annotations.get(annotation);
    return token != null
        && (run.isRequested() || run.status().isTrue(Status.CHANGE_HELD))
        && token.equals(annotations.get("reconcile.fluxcd.io/requestedAt"))
        && !token.equals(handled);
  }

  private void count(String field) {
    run.status().set(field, counts.merge(field, 1L, Long::sum));
  }

  private static String fieldOf(Action action) {
    return action + "Failures";
  }
}
