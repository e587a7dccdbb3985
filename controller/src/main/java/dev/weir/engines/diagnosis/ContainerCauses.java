package dev.weir.engines.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.engines.health.Observed;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why one container does not start, does not stay up or does not get ready. */
final class ContainerCauses {
  /** A runtime's error can echo the command and the environment, so only these words are quoted. */
  private static final Pattern START_ERROR =
      Pattern.compile(
          "(executable file not found|no such file or directory|permission denied|exec format error"
              + "|not a directory|read-only file system|no command specified|no space left on device)");

  private static final Pattern MISSING =
      Pattern.compile("((?:secret|configmap) \"[^\"]+\") not found");
  private static final Pattern PROBE = Pattern.compile("failed (liveness|startup) probe");
  private static final Pattern HTTP_STATUS =
      Pattern.compile("^\\w+ probe failed: HTTP probe failed with statuscode: (\\d{3})");

  /** The exit codes of a container that was told to stop: it obeyed, or a signal ended it. */
  private static final List<String> STOPPED = List.of("0", "137", "143");

  private final Container container;
  private final Events events;

  ContainerCauses(Container container, Events events) {
    this.container = container;
    this.events = events;
  }

  /** Names the Secret or ConfigMap that a message of the kubelet misses. */
  static Optional<String> missingIn(String message) {
    return Wording.find(MISSING, message)
        .map(
            name -> name.replaceFirst("^secret", "Secret").replaceFirst("^configmap", "ConfigMap"));
  }

  static Diagnosis missing(String object, String user, Observed pod) {
    return Diagnosis.of(
        "%s not found, which %s needs".formatted(object, user),
        "Create %s in namespace %s, or correct the name. The pod then starts by itself."
            .formatted(object, pod.text("/metadata/namespace")));
  }

  Optional<Diagnosis> failure(Instant now) {
    return cannotStart().or(() -> container.failedRun(now).map(this::ended));
  }

  private Optional<Diagnosis> cannotStart() {
    String message = container.status().text("/state/waiting/message");
    String image = container.spec().text("/image");
    return Optional.ofNullable(
        switch (container.waitingReason()) {
          case "ErrImagePull", "ImagePullBackOff", "RegistryUnavailable" ->
              ImagePulls.diagnose(
                  container.toString(),
                  image,
                  Stream.concat(
                      Stream.of(message),
                      Stream.of("Failed").flatMap(this::eventsOf).map(Events.Event::message)));
          case "InvalidImageName" ->
              Diagnosis.of(
                  "%s has the invalid image name \"%s\" (InvalidImageName)"
                      .formatted(container, image),
                  "Correct the image. A variable or a value in it may be unset.");
          case "ErrImageNeverPull" ->
              Diagnosis.of(
                  "%s needs image \"%s\", which is not on the node (ErrImageNeverPull)"
                      .formatted(container, image),
                  "Load the image onto the node, or change imagePullPolicy from Never.");
          case "CreateContainerConfigError" -> misconfigured(message);
          case "CreateContainerError" -> notStarted("CreateContainerError", message);
          case "RunContainerError" -> notStarted("StartError", message);
          default -> null;
        });
  }

  private Diagnosis misconfigured(String message) {
    return missingIn(message)
        .map(object -> missing(object, container.toString(), container.pod()))
        .orElseGet(() ->
            Diagnosis.of(
                "%s cannot be created: %s"
                    .formatted(
                        container, Wording.steady(message, container.pod().text("/metadata/name"))),
                "Correct the container's env or securityContext, or add the key that it asks for."));
  }

  private Diagnosis notStarted(String reason, String message) {
    return Diagnosis.of(
        "%s cannot start%s (%s)"
            .formatted(
                container,
                Wording.find(START_ERROR, message).map(why -> ": " + why).orElse(""),
                reason),
        "Check the container's command and mounts against its image."
            + " `kubectl describe pod` has the runtime's whole message.");
  }

  private Diagnosis ended(Observed run) {
    String reason = run.text("/reason");
    String code = run.text("/exitCode");
    if (reason.equals("StartError") || reason.equals("ContainerCannotRun")) {
      return notStarted("StartError", run.text("/message"));
    }
    String what =
        "%s %s exit code %s"
            .formatted(
                container,
                container.isRestarted() ? "is in CrashLoopBackOff with" : "failed with",
                code);
    if (reason.equals("OOMKilled")) {
      String limit = container.spec().text("/resources/limits/memory");
      return container.withLog(
          what + " (OOMKilled" + (limit.isEmpty() ? ")" : ", memory limit " + limit + ")"),
          "Give the container more memory in its resources, or make it use less.",
          true);
    }
    return probeThatEnded(run)
        .map(probe -> failingProbe(probe, true))
        .orElseGet(() ->
            container.withLog(
                what + (reason.isEmpty() ? "" : " (" + reason + ")"),
                code.equals("0")
                    ? "Its command ends, but this kind of pod must keep running. Run the program"
                        + " in the foreground, or make it a Job."
                    : "The container's log should say why it exits.",
                true));
  }

  /** The kubelet drops Events when a pod has many, so the one for this very run may be missing. */
  private Optional<String> probeThatEnded(Observed run) {
    if (!container.spec().has("/livenessProbe") && !container.spec().has("/startupProbe")) {
      return Optional.empty();
    }
    return eventsOf("Killing")
        .filter(event ->
            STOPPED.contains(run.text("/exitCode"))
                || !event.last().isBefore(run.time("/startedAt")))
        .flatMap(event -> Wording.find(PROBE, event.message()).stream())
        .findFirst();
  }

  /** A running container that a probe keeps from being ready. */
  Optional<Diagnosis> unready(Instant now, Patience patience) {
    boolean hasStarted = container.status().json().path("started").asBoolean(true);
    String probe = hasStarted ? "readiness" : "startup";
    JsonNode spec = container.spec().json().path(probe + "Probe");
    long allowed =
        spec.path("initialDelaySeconds").asLong()
            + spec.path("periodSeconds").asLong(10) * spec.path("failureThreshold").asLong(3);
    Instant due =
        container
            .status()
            .time("/state/running/startedAt")
            .plusSeconds(Math.min(allowed, Integer.MAX_VALUE));
    return container.isRunning()
            && !container.isReady()
            && spec.isObject()
            && (patience == Patience.NONE || now.isAfter(due))
            && failureOf(probe).isPresent()
        ? Optional.of(failingProbe(probe, false))
        : Optional.empty();
  }

  private Diagnosis failingProbe(String probe, boolean restarts) {
    Observed spec = new Observed(container.spec().json().path(probe + "Probe"));
    return container.withLog(
        "%s fails its %s probe (%s)%s"
            .formatted(
                container,
                probe,
                targetOf(spec),
                spec.has("/exec")
                    ? ""
                    : failureOf(probe).map(ContainerCauses::answerIn).orElse("")),
        (restarts ? "The kubelet restarts it for that. " : "")
            + "Check the probe against what the container serves, and allow for a slow start."
            + " `kubectl describe pod` has the probe's output.",
        restarts);
  }

  private Optional<String> failureOf(String probe) {
    return eventsOf("Unhealthy")
        .map(Events.Event::message)
        .filter(message -> message.toLowerCase(Locale.ROOT).startsWith(probe + " probe failed"))
        .findFirst();
  }

  /** A command or a query may hold a credential. */
  private static String targetOf(Observed probe) {
    if (probe.has("/httpGet")) {
      return "GET %s on port %s"
          .formatted(
              probe.text("/httpGet/path").replaceFirst("\\?.*", ""), probe.text("/httpGet/port"));
    }
    if (probe.has("/tcpSocket")) {
      return "TCP port " + probe.text("/tcpSocket/port");
    }
    return probe.has("/grpc") ? "gRPC port " + probe.text("/grpc/port") : "a command";
  }

  private static String answerIn(String failure) {
    return Wording.find(HTTP_STATUS, failure)
        .map(status -> ": status " + status)
        .orElseGet(() -> {
          if (failure.contains("connection refused")) {
            return ": connection refused";
          }
          return failure.contains("timeout") || failure.contains("deadline exceeded")
              ? ": no answer in time"
              : "";
        });
  }

  private Stream<Events.Event> eventsOf(String reason) {
    return events.all(reason).filter(event -> event.container().equals(container.name()));
  }
}
