package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.engines.health.Observed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One container of a pod, with its spec and its status. */
record Container(Observed pod, boolean isInit, Observed spec, Observed status) {
  /** After a run this long the kubelet forgets its back-off: that was no crash loop. */
  private static final Duration LONG_RUN = Duration.ofMinutes(10);

  /** By how much a run must outlast the one before, to show that the crashes are over. */
  private static final Duration MARGIN = Duration.ofSeconds(30);

  /** Those that the kubelet has reported on, in the order in which they start. */
  static List<Container> allOf(Observed pod) {
    return Stream.concat(
            of(pod, true, "/spec/initContainers", "/status/initContainerStatuses"),
            of(pod, false, "/spec/containers", "/status/containerStatuses"))
        .toList();
  }

  private static Stream<Container> of(Observed pod, boolean isInit, String specs, String statuses) {
    return pod.json()
        .at(statuses)
        .valueStream()
        .map(status -> {
          JsonNode spec =
              pod.json()
                  .at(specs)
                  .valueStream()
                  .filter(each -> each.path("name").equals(status.path("name")))
                  .findFirst()
                  .orElse(MissingNode.getInstance());
          return new Container(pod, isInit, new Observed(spec), new Observed(status));
        });
  }

  String name() {
    return status.text("/name");
  }

  String waitingReason() {
    return status.text("/state/waiting/reason");
  }

  boolean isRunning() {
    return status.has("/state/running");
  }

  boolean isReady() {
    return status.json().path("ready").asBoolean();
  }

  /** Whether the kubelet starts it again after a failure. */
  boolean isRestarted() {
    return isSidecar() || !pod.text("/spec/restartPolicy").equals("Never");
  }

  boolean isSidecar() {
    return isInit && spec.text("/restartPolicy").equals("Always");
  }

  /**
   * The end of its last run, if that was a failure from which it has not recovered. A crash loop
   * goes through waiting, running and terminated, and this is present in all three.
   */
  Optional<Observed> failedRun(Instant now) {
    boolean hasEnded = status.has("/state/terminated");
    Observed run =
        new Observed(status.json().at(hasEnded ? "/state/terminated" : "/lastState/terminated"));
    boolean mayEnd =
        isInit || List.of("Never", "OnFailure").contains(pod.text("/spec/restartPolicy"));
    // A Job's sidecar is stopped when the Job's work is done.
    boolean wasStopped =
        isSidecar() && List.of("Succeeded", "Failed").contains(pod.text("/status/phase"));
    if (!run.has("/exitCode")
        || wasStopped
        || (run.text("/exitCode").equals("0") && mayEnd && !isSidecar())) {
      return Optional.empty();
    }
    Duration lasted =
        run.time("/startedAt").equals(Instant.EPOCH)
            ? Duration.ZERO
            : Duration.between(run.time("/startedAt"), run.time("/finishedAt"));
    boolean hasRecovered =
        isRunning()
            && (lasted.compareTo(LONG_RUN) > 0
                || now.isAfter(status.time("/state/running/startedAt").plus(lasted).plus(MARGIN)));
    return hasRecovered ? Optional.empty() : Optional.of(run);
  }

  /** While a container waits for its restart, its current log is still that of the failed run. */
  Diagnosis withLog(String message, String advice, boolean ofFailedRun) {
    return new Diagnosis(
        List.of(),
        message,
        advice,
        Optional.of(
            new ContainerLog(
                pod.text("/metadata/namespace"),
                pod.text("/metadata/name"),
                name(),
                ofFailedRun && isRunning())));
  }

  @Override
  public String toString() {
    return (isInit ? "init container " : "container ") + name();
  }
}
