package dev.weir.services.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.KubeJson;
import dev.weir.engines.health.Health;
import dev.weir.engines.health.SettleTimer;
import dev.weir.services.cluster.Target;
import dev.weir.services.runtime.Status;
import dev.weir.values.manifest.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Keeps a {@link SettleTimer} for each workload of an owner, and shows it the pods. */
final class Settling {
  private static final class Timers {
    private final Map<ObjectId, SettleTimer> byId = new ConcurrentHashMap<>();
  }

  private final Target target;
  private final Map<ObjectId, SettleTimer> timers;

  /** After a restart of Weir, what made an owner Ready has settled long ago. */
  private final boolean wasReady;

  Settling(Target target, Set<ObjectId> objects) {
    this.target = target;
    this.timers = target.run().memory(Timers.class, Timers::new).byId;
    this.wasReady = target.run().status().isTrue(Status.READY);
    timers.keySet().retainAll(objects);
  }

  /** Gives the verdict on an object, unless it is too early to believe it. */
  Health check(JsonNode live, Health verdict, Instant now) {
    if (!SettleTimer.isWorkload(live)) {
      return verdict;
    }
    SettleTimer timer =
        timers.computeIfAbsent(
            ObjectId.of(live),
            _ -> {
              SettleTimer created = new SettleTimer(target.run().settings().settleTime());
              if (wasReady && verdict.isCurrent()) {
                created.trust(live, now);
              }
              return created;
            });
    return timer.check(live, verdict, () -> podsOf(live), now);
  }

  /** How a custom kind makes its pods is not known, so they count as not to be seen. */
  private List<JsonNode> podsOf(JsonNode workload) {
    ObjectId id = ObjectId.of(workload);
    if (id.is("", "Pod")) {
      return List.of(workload);
    }
    if (!id.group().equals("apps")) {
      return List.of();
    }
    String selector =
        KubeJson.textsOf(workload.at("/spec/selector/matchLabels")).entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.joining(","));
    return target.newReader().listWhole("v1", "Pod", id.namespace(), selector).stream()
        .filter(pod -> isPodOf(workload, pod))
        .toList();
  }

  /** Selectors may overlap, as a Job's and a Deployment's of one chart often do. */
  private static boolean isPodOf(JsonNode workload, JsonNode pod) {
    String replicaSet =
        workload.at("/metadata/name").asText()
            + "-"
            + pod.at("/metadata/labels/pod-template-hash").asText();
    return pod.at("/metadata/ownerReferences")
        .valueStream()
        .anyMatch(parent ->
            parent.path("uid").asText().equals(KubeJson.uidOf(workload))
                || (parent.path("kind").asText().equals("ReplicaSet")
                    && parent.path("name").asText().equals(replicaSet)));
  }
}
