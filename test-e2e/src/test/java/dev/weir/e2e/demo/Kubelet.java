package dev.weir.e2e.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.e2e.harness.Json;
import dev.weir.e2e.harness.Kube;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;

/** Binds each new pod and writes the status that a kubelet would, since the demo has no node. */
final class Kubelet implements AutoCloseable {
  /** An image with this tag cannot be pulled. All others run. */
  static final String MISSING_TAG = "4.2.O";

  private final Kube kube;
  private volatile boolean closed;

  Kubelet(Kube kube) {
    this.kube = kube;
    Thread.ofVirtual().start(this::watch);
  }

  private void watch() {
    while (!closed) {
      try (Stream<JsonNode> pods = kube.watch("Pod", "", Duration.ofMinutes(10), "")) {
        pods.filter(pod -> pod.has("spec")).forEach(this::sync);
      } catch (UncheckedIOException _) {
        return; // The API server has stopped, and so has the demo.
      }
    }
  }

  /** No answer is checked, since a pod may be gone already. */
  private void sync(JsonNode pod) {
    JsonNode metadata = pod.path("metadata");
    String path =
        kube.object("Pod", metadata.path("namespace").asText(), metadata.path("name").asText())
            .path();
    if (metadata.has("deletionTimestamp")) {
      kube.send("DELETE", path + "?gracePeriodSeconds=0", "application/json", "");
    } else if (!pod.path("spec").has("nodeName")) {
      start(pod, path);
    }
  }

  private void start(JsonNode pod, String path) {
    JsonNode container = pod.at("/spec/containers/0");
    String image = container.path("image").asText();
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    boolean runs = !image.endsWith(":" + MISSING_TAG);
    String state =
        runs
            ? "running: {startedAt: '%s'}".formatted(now)
            : "waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image \"%s\": not found'}"
                .formatted(image);
    String status =
        """
        status:
          phase: %s
          conditions: [{type: Ready, status: "%s", lastTransitionTime: "%s"}]
          containerStatuses:
            - {name: %s, image: "%s", imageID: "", ready: %s, restartCount: 0, state: {%s}}
        """
            .formatted(
                runs ? "Running" : "Pending",
                runs ? "True" : "False",
                now,
                container.path("name").asText(),
                image,
                runs,
                state);
    kube.send(
        "POST",
        path + "/binding",
        "application/json",
        Json.yaml(
                "{metadata: {name: %s}, target: {name: demo}}"
                    .formatted(pod.at("/metadata/name").asText()))
            .toString());
    kube.send(
        "PATCH", path + "/status", "application/merge-patch+json", Json.yaml(status).toString());
  }

  @Override
  public void close() {
    closed = true;
  }
}
