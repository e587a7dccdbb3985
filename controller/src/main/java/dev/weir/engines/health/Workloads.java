package dev.weir.engines.health;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The health of the kinds that run pods. */
final class Workloads {
  /** How long a pod may be unschedulable before that counts as a failure. */
  private static final Duration SCHEDULING_GRACE = Duration.ofSeconds(15);

  private Workloads() {}

  static Health deployment(Observed live) {
    Observed.Condition progressing = live.condition("Progressing");
    if (progressing.reason().equals("ProgressDeadlineExceeded")) {
      return Health.failed("progress deadline exceeded");
    }
    // The largest deadline means none, and then the controller writes no Progressing condition.
    boolean hasDeadline =
        live.json().at("/spec/progressDeadlineSeconds").asInt(Integer.MAX_VALUE)
            < Integer.MAX_VALUE;
    boolean rolledOut =
        progressing.isTrue() && progressing.reason().equals("NewReplicaSetAvailable");
    long wanted = live.wantedReplicas();
    return shortOf(live, wanted, "replicas", "updatedReplicas")
        .or(() -> surplus(live))
        .or(() -> shortOf(live, live.count("updatedReplicas"), "availableReplicas"))
        .or(() -> shortOf(live, wanted, "readyReplicas"))
        .or(() -> waitIf(hasDeadline && !rolledOut, "the new ReplicaSet is not available"))
        .or(() -> waitIf(!live.condition("Available").isTrue(), "not available"))
        .orElseGet(() -> allReady(wanted));
  }

  static Health statefulSet(Observed live) {
    if (live.text("/spec/updateStrategy/type").equals("OnDelete")) {
      return Health.current("pods are updated only when deleted");
    }
    long wanted = live.wantedReplicas();
    return shortOf(live, wanted, "replicas", "readyReplicas")
        .or(() -> surplus(live))
        .or(() -> statefulRollout(live, wanted))
        .orElseGet(() -> allReady(wanted));
  }

  private static Optional<Health> statefulRollout(Observed live, long wanted) {
    JsonNode partition = live.json().at("/spec/updateStrategy/rollingUpdate/partition");
    if (partition.isNumber()) {
      return shortOf(live, wanted - partition.asLong(), "updatedReplicas");
    }
    boolean switched =
        live.text("/status/currentRevision").equals(live.text("/status/updateRevision"));
    return shortOf(live, wanted, "currentReplicas")
        .or(() -> waitIf(!switched, "the new revision is not current"));
  }

  static Health daemonSet(Observed live) {
    if (!live.has("/status/observedGeneration") || !live.has("/status/desiredNumberScheduled")) {
      return Health.inProgress("not yet seen by its controller");
    }
    long wanted = live.count("desiredNumberScheduled");
    return shortOf(
            live,
            wanted,
            "currentNumberScheduled",
            "updatedNumberScheduled",
            "numberAvailable",
            "numberReady")
        .orElseGet(() -> allReady(wanted));
  }

  static Health replicaSet(Observed live) {
    Observed.Condition failure = live.condition("ReplicaFailure");
    long wanted = live.wantedReplicas();
    return waitIf(failure.isTrue(), failure.explanation())
        .or(() ->
            shortOf(live, wanted, "fullyLabeledReplicas", "availableReplicas", "readyReplicas"))
        .or(() -> surplus(live))
        .orElseGet(() -> allReady(wanted));
  }

  static Health job(Observed live) {
    if (live.condition("Complete").isTrue()) {
      return Health.current("complete");
    }
    if (live.condition("Failed").isTrue()) {
      return Health.failed(live.condition("Failed").explanation());
    }
    if (live.json().at("/spec/suspend").asBoolean() || live.condition("Suspended").isTrue()) {
      return Health.current("suspended");
    }
    return Health.inProgress(
        "%d active, %d succeeded, %d failed"
            .formatted(live.count("active"), live.count("succeeded"), live.count("failed")));
  }

  static Health pod(Observed live, Instant now) {
    return switch (live.text("/status/phase")) {
      case "Succeeded", "Failed" -> Health.current("finished");
      case "Running" -> runningPod(live);
      default -> pendingPod(live, now);
    };
  }

  private static Health runningPod(Observed live) {
    if (live.condition("Ready").isTrue()) {
      return Health.current("ready");
    }
    for (JsonNode container : live.json().at("/status/containerStatuses")) {
      if (container.at("/state/waiting/reason").asText().equals("CrashLoopBackOff")) {
        return Health.failed(
            "container " + container.path("name").asText() + " is in CrashLoopBackOff");
      }
    }
    return Health.inProgress("running but not ready");
  }

  private static Health pendingPod(Observed live, Instant now) {
    Observed.Condition scheduled = live.condition("PodScheduled");
    if (!scheduled.isFalse() || !scheduled.reason().equals("Unschedulable")) {
      return Health.inProgress("pending");
    }
    String message = "cannot be scheduled: " + scheduled.explanation();
    Instant deadline = live.time("/metadata/creationTimestamp").plus(SCHEDULING_GRACE);
    return now.isBefore(deadline)
        ? new Health(Health.Status.IN_PROGRESS, message, deadline)
        : Health.failed(message);
  }

  /** In progress if any of these counts in the status is below what is wanted. */
  private static Optional<Health> shortOf(Observed live, long wanted, String... counts) {
    for (String count : counts) {
      if (live.count(count) < wanted) {
        return Optional.of(Health.inProgress(count + ": " + live.count(count) + " of " + wanted));
      }
    }
    return Optional.empty();
  }

  private static Optional<Health> surplus(Observed live) {
    long extra = live.count("replicas") - live.wantedReplicas();
    return waitIf(extra > 0, "replicas yet to terminate: " + extra);
  }

  private static Optional<Health> waitIf(boolean unfinished, String message) {
    return unfinished ? Optional.of(Health.inProgress(message)) : Optional.empty();
  }

  private static Health allReady(long replicas) {
    return Health.current("ready replicas: " + replicas);
  }
}
