package dev.weir.engines.diagnosis;

import dev.weir.engines.health.Observed;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why one pod is not ready, asked in the order of a pod's life: node, volumes, containers. */
final class PodCauses {
  private static final int MOST_CLAIMS = 4;

  /** How long after the end of its grace period a deleted pod counts as stuck. */
  private static final Duration STUCK = Duration.ofSeconds(30);

  /** How long an init container or a readiness gate may take before that is worth telling. */
  private static final Duration LONG_WAIT = Duration.ofMinutes(5);

  private static final Pattern VOLUME = Pattern.compile("for volume (\"[^\"]+\")");

  private final Evidence evidence;
  private final Observed pod;
  private final Instant now;
  private final Patience patience;
  private final Events events;
  private final List<Container> containers;

  PodCauses(Evidence evidence, Observed pod, Instant now, Patience patience) {
    this.patience = patience;
    this.evidence = evidence;
    this.pod = pod;
    this.now = now;
    this.events = new Events(evidence, pod.json());
    this.containers = Container.allOf(pod);
  }

  Observed pod() {
    return pod;
  }

  /** Whether its status alone shows a failure, where another pod may merely be starting. */
  boolean showsFailure() {
    return hasFailed()
        || pod.condition("PodScheduled").isFalse()
        || containers.stream()
            .anyMatch(container ->
                container.failedRun(now).isPresent()
                    || !List.of("", "ContainerCreating", "PodInitializing")
                        .contains(container.waitingReason()));
  }

  boolean hasFailed() {
    return pod.text("/status/phase").equals("Failed");
  }

  /** Whether {@link #find} may find something. It reads nothing. */
  boolean isSuspect() {
    if (pod.has("/metadata/deletionTimestamp")) {
      return now.isAfter(pod.time("/metadata/deletionTimestamp").plus(STUCK));
    }
    return !pod.text("/status/phase").equals("Succeeded")
        && (!pod.condition("Ready").isTrue() || showsFailure());
  }

  Optional<Diagnosis> find() {
    if (!isSuspect()) {
      return Optional.empty();
    }
    if (pod.has("/metadata/deletionTimestamp")) {
      return Optional.of(
          Diagnosis.of(
              "a deleted pod does not terminate",
              "Check that its node is up, and whether a finalizer holds the pod."));
    }
    if (hasFailed() && pod.has("/status/reason")) {
      return Optional.of(
          Diagnosis.of(
              "the pod failed: " + pod.text("/status/reason"), pod.text("/status/message")));
    }
    if (!pod.has("/spec/nodeName")) {
      return unboundClaim().or(this::unscheduled);
    }
    return causes()
        .flatMap(container -> container.failure(now).stream())
        .findFirst()
        .or(this::notSetUp)
        .or(() ->
            causes().flatMap(container -> container.unready(now, patience).stream()).findFirst())
        .or(this::unfinishedInit)
        .or(this::heldUnready);
  }

  /** One that waits for a database in a loop never fails. */
  private Optional<Diagnosis> unfinishedInit() {
    return containers.stream()
        .filter(container -> container.isInit() && !container.isSidecar() && container.isRunning())
        .filter(container -> hasLasted(container.status().time("/state/running/startedAt")))
        .findFirst()
        .map(container ->
            container.withLog(
                container + " has not finished", "Its log should say what it waits for.", false));
  }

  /** When a node stops reporting, its pods are marked as not ready and their containers are not. */
  private Optional<Diagnosis> heldUnready() {
    boolean isHeld =
        pod.condition("ContainersReady").isTrue()
            && pod.json()
                .at("/status/conditions")
                .valueStream()
                .map(Observed::new)
                .filter(each ->
                    each.text("/type").equals("Ready") && each.text("/status").equals("False"))
                .anyMatch(ready -> hasLasted(ready.time("/lastTransitionTime")));
    if (!isHeld) {
      return Optional.empty();
    }
    return Optional.of(
        pod.json().at("/spec/readinessGates").findValuesAsText("conditionType").stream()
            .filter(gate -> !pod.condition(gate).isTrue())
            .findFirst()
            .map(gate ->
                Diagnosis.of(
                    "a pod waits for its readiness gate " + gate,
                    "Check the controller that sets that condition, such as a load balancer's."))
            .orElseGet(() ->
                Diagnosis.of(
                    "a pod's node has stopped reporting on it",
                    "Check that node "
                        + pod.text("/spec/nodeName")
                        + " is up and its kubelet runs.")));
  }

  private boolean hasLasted(Instant since) {
    return patience == Patience.NONE || now.isAfter(since.plus(LONG_WAIT));
  }

  private Stream<ContainerCauses> causes() {
    return containers.stream().map(container -> new ContainerCauses(container, events));
  }

  private Optional<Diagnosis> unboundClaim() {
    boolean isBlamed = pod.condition("PodScheduled").message().contains("unbound immediate");
    return pod.json()
        .at("/spec/volumes")
        .valueStream()
        .map(volume ->
            volume.has("ephemeral")
                ? pod.text("/metadata/name") + "-" + volume.path("name").asText()
                : volume.at("/persistentVolumeClaim/claimName").asText(""))
        .filter(name -> !name.isEmpty())
        .limit(MOST_CLAIMS)
        .flatMap(name ->
            evidence.get(Evidence.Kind.CLAIM, pod.text("/metadata/namespace"), name).stream())
        .flatMap(live -> {
          ClaimCauses claim = new ClaimCauses(evidence, new Observed(live), now, patience);
          return claim
              .fault()
              .or(() ->
                  isBlamed && claim.isOverdue()
                      ? Optional.of(
                          claim.unbound(
                              "no volume yet", "`kubectl describe pvc` may say what it waits for."))
                      : Optional.empty())
              .map(found -> found.through(ObjectId.of(live)))
              .stream();
        })
        .findFirst();
  }

  private Optional<Diagnosis> unscheduled() {
    Observed.Condition scheduled = pod.condition("PodScheduled");
    return scheduled.isFalse()
        ? Optional.of(
            Diagnosis.of(
                "a pod cannot be scheduled: " + Wording.ofScheduler(scheduled.explanation()),
                "Change what the pod asks for, or add a node that has it. The scheduler says: "
                    + scheduled.explanation()))
        : Optional.empty();
  }

  /** Until its volumes and network are there, a pod's status says only ContainerCreating. */
  private Optional<Diagnosis> notSetUp() {
    if (pod.condition("PodReadyToStartContainers").isTrue()
        || !containers.stream().allMatch(container -> container.status().has("/state/waiting"))) {
      return Optional.empty();
    }
    // A mount's timeout only follows from another failure. Several volumes may fail in turns.
    List<Events.Event> failures =
        events
            .all("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox")
            .filter(event -> !event.message().startsWith("Unable to attach or mount volumes"))
            .toList();
    return failures.stream()
        .filter(event -> !event.last().isBefore(failures.getFirst().last().minusSeconds(5)))
        .map(this::ofSetUp)
        .min(Comparator.comparing(Diagnosis::message));
  }

  private Diagnosis ofSetUp(Events.Event event) {
    String message = Wording.steady(event.message(), pod.text("/metadata/name"));
    if (event.reason().equals("FailedCreatePodSandBox")) {
      return Diagnosis.of(
          "a pod's sandbox cannot be created: "
              + message.replaceFirst("^Failed to create pod sandbox: (rpc .*? desc = )?", ""),
          "Check the network plugin and the container runtime of node "
              + pod.text("/spec/nodeName")
              + ".");
    }
    String volume = Wording.find(VOLUME, message).map(name -> "volume " + name).orElse("a volume");
    // A mount's arguments and output, which can hold a password, are on the lines that follow.
    String why =
        message.lines().findFirst().orElse("").replaceFirst("^.*? for volume \\S+ :? ?", "");
    return ContainerCauses.missingIn(message)
        .map(object -> ContainerCauses.missing(object, volume, pod))
        .orElseGet(() ->
            Diagnosis.of(
                volume + " cannot be mounted: " + why,
                "Check the volume's source and its driver. `kubectl describe pod` has more."));
  }
}
