package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import dev.weir.engines.health.HealthRules;
import dev.weir.services.cluster.Parallel;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at the pods of unhealthy workloads for one caller, and remembers what it has found. */
final class Inspections {
  /** A watch does not look at an unchanged workload's pods more often. */
  private static final Duration LIFE = Duration.ofSeconds(10);

  /** How long a page waits for the cause of a workload that has just become unhealthy. */
  private static final Duration PATIENCE = Duration.ofMillis(300);

  record Inspection(Instant time, Unhealthy before, Optional<Unhealthy> result) {}

  /**
   * What has been found so far.
   *
   * @param gaps what could not be seen
   */
  record Findings(Map<ObjectId, Inspection> byWorkload, List<String> gaps) {
    private static final Findings NONE = new Findings(Map.of(), List.of());

    /** Empty if it has turned out healthy, and as it is if nobody has looked at it. */
    Optional<Unhealthy> about(Unhealthy workload) {
      return byWorkload.containsKey(workload.id())
          ? resultOf(workload.id())
          : Optional.of(workload);
    }

    Optional<Unhealthy> resultOf(ObjectId id) {
      return Optional.ofNullable(byWorkload.get(id)).flatMap(Inspection::result);
    }

    private boolean isDue(Unhealthy workload, Instant now) {
      Inspection last = byWorkload.get(workload.id());
      return last == null
          || !last.before().equals(workload)
          || !last.time().plus(LIFE).isAfter(now);
    }
  }

  private final KubeClient kube;
  private final Optional<Runnable> onNews;
  private @Nullable CompletableFuture<Findings> round;
  private Findings last = Findings.NONE;

  /** Inspections that the caller waits for. */
  Inspections(KubeClient kube) {
    this.kube = kube;
    this.onNews = Optional.empty();
  }

  /** Inspections that go on in the background if they are slow, and tell when they have ended. */
  Inspections(KubeClient kube, Runnable onNews) {
    this.kube = kube;
    this.onNews = Optional.of(onNews);
  }

  Findings of(List<Unhealthy> workloads, Kinds kinds, Instant now) {
    CompletableFuture<Findings> earlier = round;
    if (earlier != null) {
      if (!earlier.isDone()) {
        return last;
      }
      round = null;
      last = earlier.join();
    }
    if (onNews.isPresent() && workloads.stream().anyMatch(each -> last.isDue(each, now))) {
      startRound(workloads, kinds, now, onNews.get());
    } else {
      last = inspect(workloads, last, kinds, now);
    }
    return last;
  }

  /** From a workload to the object that its last look has blamed, such as a pod. */
  Stream<ObjectId> pathFrom(ObjectId workload) {
    return Stream.concat(
        Stream.of(workload),
        last.resultOf(workload).flatMap(Unhealthy::diagnosis).stream()
            .flatMap(found -> found.path().stream()));
  }

  private void startRound(List<Unhealthy> workloads, Kinds kinds, Instant now, Runnable onEnd) {
    Findings before = last;
    CompletableFuture<Findings> started =
        CompletableFuture.supplyAsync(
            () -> inspect(workloads, before, kinds, now), Thread::startVirtualThread);
    round = started;
    var _ = started.thenRun(onEnd);
    if (!workloads.stream().map(Unhealthy::id).allMatch(before.byWorkload()::containsKey)) {
      last =
          started
              .copy()
              .completeOnTimeout(before, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
              .join();
    }
  }

  private Findings inspect(List<Unhealthy> workloads, Findings before, Kinds kinds, Instant now) {
    ObjectCache cache = new ObjectCache(kube, kinds);
    Inspector inspector = new Inspector(kube, cache, now);
    List<Unhealthy> due = workloads.stream().filter(each -> before.isDue(each, now)).toList();
    Map<ObjectId, Inspection> found = new HashMap<>(before.byWorkload());
    found.keySet().retainAll(workloads.stream().map(Unhealthy::id).collect(Collectors.toSet()));
    // If the API server fails to answer, what was known stands until the next look.
    due.forEach(each -> found.put(each.id(), new Inspection(now, each, before.about(each))));
    Parallel.map(
            due,
            workload ->
                new Inspection(
                    now,
                    workload,
                    cache.get(workload.id()).isPresent() || cache.lacks(workload.id())
                        ? inspector.inspect(workload.id(), HealthRules.BUILT_IN)
                        : Optional.of(workload)))
        .values()
        .forEach(inspection -> found.put(inspection.before().id(), inspection));
    boolean keepsGaps = due.size() < workloads.size() && cache.gaps().isEmpty();
    return new Findings(found, keepsGaps ? before.gaps() : cache.gaps());
  }
}
