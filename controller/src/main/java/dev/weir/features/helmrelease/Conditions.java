package dev.weir.features.helmrelease;

import dev.weir.api.helm.ReleaseSnapshot;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.GoDuration;
import dev.weir.services.release.Action;
import dev.weir.services.runtime.ReconcileContext;
import dev.weir.services.runtime.Status;
import dev.weir.values.fault.Headline;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** The conditions that each action leaves, and Ready, which follows from them. */
record Conditions(ReconcileContext run, Policies policies) {
  static final String RELEASED = "Released";
  static final String TESTED = "TestSuccess";
  static final String REMEDIATED = "Remediated";

  /** {@code release shop/till.v2 with chart till@1.0.0}. */
  static String describe(ReleaseSnapshot entry) {
    return "release %s/%s.v%d with chart %s@%s"
        .formatted(
            entry.namespace(),
            entry.name(),
            entry.version(),
            entry.chartName(),
            entry.chartVersion());
  }

  static String success(String action, ReleaseSnapshot entry) {
    return "Helm " + action + " succeeded for " + describe(entry);
  }

  /** Gives later events the revision, the digest of the values and the like. */
  void concern(ReleaseSnapshot entry) {
    run.annotateEvents("revision", entry.chartVersion());
    run.annotateEvents("token", entry.configDigest());
    Optional.ofNullable(entry.appVersion())
        .ifPresent(version -> run.annotateEvents("app-version", version));
    Optional.ofNullable(entry.ociDigest())
        .ifPresent(digest -> run.annotateEvents("oci-digest", digest));
  }

  /** Says that an action is under way, and stores the status. */
  void running(String action, Duration timeout) {
    run.status().progressing(progress(action, timeout));
    run.publish();
  }

  /** The same for a remedy, during which Ready keeps saying what failed. */
  void remediating(String action, Duration timeout) {
    summarize();
    run.status().markTrue(Status.RECONCILING, "ProgressingWithRetry", progress(action, timeout));
    run.publish();
  }

  private static String progress(String action, Duration timeout) {
    return "Running '%s' action with timeout of %s".formatted(action, GoDuration.format(timeout));
  }

  void succeeded(String type, String reason, String message) {
    run.status().markTrue(type, reason, message);
    run.event(reason, message);
  }

  void failed(String type, String reason, String message) {
    run.status().markFalse(type, reason, message);
    run.error(reason, message);
  }

  /** The release is as wanted, whatever was tried in between. */
  void inSync(ReleaseSnapshot entry) {
    Status status = run.status();
    if (status.condition(REMEDIATED).isPresent() || !status.isTrue(RELEASED)) {
      Action action =
          Action.INSTALL.toString().equals(entry.action()) ? Action.INSTALL : Action.UPGRADE;
      status.remove(REMEDIATED);
      if (!History.hasFailedTest(entry)) {
        status
            .condition(TESTED)
            .filter(tested -> !tested.status().equals("True"))
            .ifPresent(_ -> status.remove(TESTED));
      }
      status.markTrue(RELEASED, action.title() + "Succeeded", success(action.toString(), entry));
    }
    status.remove(Status.RECONCILING, Status.STALLED);
    summarize();
  }

  /** Why the last install, upgrade or test has failed. A remedy leaves these conditions alone. */
  Optional<String> failure() {
    return Stream.of(RELEASED, TESTED)
        .flatMap(type -> run.status().condition(type).stream())
        .filter(condition -> condition.status().equals("False"))
        .filter(condition -> condition.reason().endsWith("Failed"))
        .map(Condition::message)
        .findFirst();
  }

  /** Sets Ready from the latest word. An uninstall is no news: the failure before it stands. */
  void summarize() {
    Status status = run.status();
    if (!policies.runsTests()) {
      status.remove(TESTED);
    }
    Stream.of(REMEDIATED, TESTED, RELEASED)
        .filter(type -> !type.equals(TESTED) || policies.showsTests())
        .flatMap(type -> status.condition(type).stream())
        .filter(condition ->
            !(condition.type().equals(REMEDIATED)
                && condition.reason().equals("UninstallSucceeded")))
        .reduce(
            (first, next) -> next.observedGeneration() > first.observedGeneration() ? next : first)
        .ifPresent(condition -> {
          switch (condition.type().equals(REMEDIATED) ? REMEDIATED : condition.status()) {
            case REMEDIATED ->
                status.markFalse(
                    Status.READY,
                    condition.reason(),
                    failure()
                        .map(cause -> Headline.append(cause, "; " + condition.message()))
                        .orElse(condition.message()));
            case "True" -> status.markTrue(Status.READY, condition.reason(), condition.message());
            case "False" -> status.markFalse(Status.READY, condition.reason(), condition.message());
            default -> status.markUnknown(Status.READY, condition.reason(), condition.message());
          }
        });
  }
}
