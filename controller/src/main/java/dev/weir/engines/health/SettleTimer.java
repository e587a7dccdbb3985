package dev.weir.engines.health;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.values.manifest.ObjectId;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one workload's health last before it counts. A container that exits after a second is ready
 * for that second, and so is its Deployment.
 *
 * <p>Give it every state of the workload that is judged, in order. A container must have run for
 * the settle time. One that has just started and has no probe is timed from when it was first seen
 * ready, since the node's clock and its reports may be late. Where the pods cannot be seen, the
 * workload's own status is timed instead. Pods that have settled are not timed again.
 */
public final class SettleTimer {
  private static final Duration RECHECK = Duration.ofSeconds(1);

  /** A container that has run for less than so many settle times has just started. */
  private static final int JUST_STARTED = 3;

  private final Duration settleTime;

  /** By pod, container and restart count, when the time of a running container began. */
  private final Map<String, Instant> containers = new HashMap<>();

  private String rollout = "";
  private Instant rolloutSeen = Instant.MIN;
  private @Nullable Instant healthySince;
  private long settledPods;

  public SettleTimer(Duration settleTime) {
    this.settleTime = settleTime;
  }

  /** Whether it is a pod, or keeps pods running. A Job's health is that it has ended. */
  public static boolean isWorkload(JsonNode object) {
    return !ObjectId.of(object).is("batch", "Job") && podSpecOf(object).has("containers");
  }

  /** Takes the pods that are ready in this state to have settled. */
  public void trust(JsonNode workload, Instant now) {
    follow(workload, now);
    settledPods = readyPodsOf(workload);
  }

  /**
   * Gives the verdict, unless it is too early to believe it.
   *
   * @param pods the workload's own, asked for only if needed; none if they cannot be seen
   */
  public Health check(
      JsonNode workload, Health verdict, Supplier<List<JsonNode>> pods, Instant now) {
    follow(workload, now);
    long ready = readyPodsOf(workload);
    settledPods = Math.min(settledPods, ready);
    if (!verdict.isCurrent()) {
      healthySince = null;
      return verdict;
    }
    if (settledPods == ready || settleTime.isZero()) {
      return verdict;
    }
    healthySince = healthySince == null ? now : healthySince;

    List<JsonNode> all = pods.get();
    List<JsonNode> up = all.stream().filter(SettleTimer::isUp).toList();
    if (!all.isEmpty() && up.size() < ready) {
      return new Health(
          Health.Status.SETTLING, "ready pods: " + up.size() + " of " + ready, now.plus(RECHECK));
    }
    boolean isProbed =
        podSpecOf(workload)
            .path("containers")
            .valueStream()
            .allMatch(container -> isProbed(workload, container));
    Instant start =
        all.isEmpty() ? (isProbed ? rolloutSeen : healthySince) : latestStart(workload, up, now);
    if (now.isBefore(start.plus(settleTime))) {
      return new Health(
          Health.Status.SETTLING, "its pods have only just started", start.plus(settleTime));
    }
    settledPods = ready;
    healthySince = null;
    containers.clear();
    return verdict;
  }

  /** Another pod template means other pods, and so does a Pod's new image. */
  private void follow(JsonNode workload, Instant now) {
    JsonNode template = isPod(workload) ? podSpecOf(workload) : workload.at("/spec/template");
    String current = workload.at("/metadata/uid").asText() + template.hashCode();
    if (!current.equals(rollout)) {
      rollout = current;
      rolloutSeen = now;
      healthySince = null;
      settledPods = 0;
    }
  }

  private Instant latestStart(JsonNode workload, List<JsonNode> pods, Instant now) {
    Map<String, Instant> earlier = Map.copyOf(containers);
    containers.clear();
    for (JsonNode pod : pods) {
      for (JsonNode status :
          listsOf(pod.path("status"), "containerStatuses", "initContainerStatuses")) {
        if (status.path("state").has("running")) {
          String key =
              pod.at("/metadata/uid").asText() + status.path("name") + status.path("restartCount");
          containers.put(key, earlier.getOrDefault(key, startOf(workload, pod, status, now)));
        }
      }
    }
    return containers.values().stream().max(Comparator.naturalOrder()).orElse(rolloutSeen);
  }

  private Instant startOf(JsonNode workload, JsonNode pod, JsonNode status, Instant now) {
    Instant started;
    try {
      // The time is rounded down to a second.
      started = Instant.parse(status.at("/state/running/startedAt").asText()).plusSeconds(1);
    } catch (DateTimeException _) {
      return now;
    }
    boolean isProbed =
        listsOf(pod.path("spec"), "containers", "initContainers").stream()
            .anyMatch(container ->
                container.path("name").equals(status.path("name"))
                    && isProbed(workload, container));
    Instant trusted = isProbed ? started : started.plus(settleTime.multipliedBy(JUST_STARTED));
    return trusted.isBefore(now) ? started : now;
  }

  /** With {@code minReadySeconds}, Kubernetes has done the waiting. */
  private boolean isProbed(JsonNode workload, JsonNode container) {
    return container.has("readinessProbe")
        || container.has("startupProbe")
        || workload.at("/spec/minReadySeconds").asLong() * 1000 >= settleTime.toMillis();
  }

  private static long readyPodsOf(JsonNode workload) {
    Observed live = new Observed(workload);
    return Math.max(
        Math.max(live.count("readyReplicas"), live.count("numberReady")),
        live.condition("Ready").isTrue() ? 1 : 0);
  }

  private static boolean isUp(JsonNode pod) {
    Observed live = new Observed(pod);
    return live.condition("Ready").isTrue() && !live.has("/metadata/deletionTimestamp");
  }

  private static boolean isPod(JsonNode object) {
    return ObjectId.of(object).is("", "Pod");
  }

  private static JsonNode podSpecOf(JsonNode object) {
    return object.at(isPod(object) ? "/spec" : "/spec/template/spec");
  }

  private static List<JsonNode> listsOf(JsonNode parent, String... names) {
    return Stream.of(names).flatMap(name -> parent.path(name).valueStream()).toList();
  }
}
