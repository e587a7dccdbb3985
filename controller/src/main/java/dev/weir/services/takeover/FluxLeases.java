package dev.weir.services.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.runtime.Controllers;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.LabelSelector;
import io.prometheus.client.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Follows the Leases of Flux's controllers by watch, so that the two never reconcile the same
 * objects. All its state belongs to one thread, which the watches send their news to.
 */
public final class FluxLeases implements AutoCloseable {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(25);

  /** A Lease that is this long overdue at first sight is expired, whatever the clocks' skew. */
  private static final Duration LONG_OVERDUE = Duration.ofMinutes(5);

  /** Held until a time on our own clock, which is in the past if it is free or no concern. */
  private record Sighting(JsonNode spec, Instant heldUntil) {}

  private final KubeClient kube;
  private final List<String> namespaces;
  private final ShardOverlap overlap;
  private final Log log;
  private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
  private final List<Informer<ObjectNode>> informers = new CopyOnWriteArrayList<>();
  private final Map<Key, Sighting> sightings = new HashMap<>();
  private final Gauge waiting;
  private String lastFailure = "";

  /** With no namespaces, nothing is waited for. */
  public FluxLeases(Controllers controllers, List<String> namespaces, LabelSelector shard) {
    this.kube = controllers.kube();
    this.namespaces = namespaces;
    this.overlap = new ShardOverlap(kube, shard);
    this.log = controllers.log();
    this.waiting =
        Gauge.build(
                "weir_waiting_for_flux", "Whether Flux's Leases keep this process from writing.")
            .register(controllers.metrics().registry());
  }

  /**
   * Returns at once. Calls {@code free} when Flux holds none of our objects, and after that {@code
   * back} as soon as it does, which must end the process: runs in progress cannot be stopped.
   */
  public void follow(Runnable free, Runnable back) {
    for (String namespace : namespaces) {
      informers.add(
          new Informer<>(
              kube,
              Query.all(ResourceType.LEASE, namespace),
              lease -> lease,
              new Follower(namespace)));
    }
    Runnable watch =
        () -> {
          try {
            awaitFree();
            free.run();
            awaitHeld();
          } catch (InterruptedException | RuntimeException e) {
            log.bug(e);
          } finally {
            back.run();
          }
        };
    Thread.ofPlatform().name("flux leases").daemon().start(watch);
  }

  public boolean isWaiting() {
    return waiting.get() > 0;
  }

  private void awaitFree() throws InterruptedException {
    List<String> told = List.of();
    while (true) {
      // Asked first: the list that precedes a live watch is then among the news.
      boolean current = informers.stream().allMatch(Informer::isLive);
      takeNews();
      List<String> held = held();
      if (held.isEmpty() && current) {
        break;
      }
      if (!held.isEmpty() && !held.equals(told)) {
        log.info(
            "waiting for Flux, which holds "
                + String.join(", ", held)
                + "; nothing is written until its controllers have stopped");
        waiting.set(1);
        told = held;
      }
      Thread.sleep(isWaiting() ? LOOK_AGAIN.multipliedBy(10) : LOOK_AGAIN);
    }
    if (isWaiting()) {
      log.info("Flux has let go of its Leases; taking over");
      waiting.set(0);
    }
  }

  private void awaitHeld() throws InterruptedException {
    while (held().isEmpty()) {
      news.take().run();
    }
    log.error("Flux is back; stopping", "it holds " + String.join(", ", held()));
  }

  private void takeNews() {
    for (Runnable item = news.poll(); item != null; item = news.poll()) {
      item.run();
    }
  }

  private List<String> held() {
    Instant now = Instant.now();
    return sightings.entrySet().stream()
        .filter(entry -> entry.getValue().heldUntil().isAfter(now))
        .map(entry -> "Lease/" + entry.getKey())
        .sorted()
        .toList();
  }

  private void saw(ObjectNode lease) {
    Key key = keyOf(lease);
    JsonNode spec = lease.path("spec");

    Sighting before = sightings.get(key);
    if (before != null && before.spec().equals(spec)) {
      return;
    }
    Duration term = Duration.ofSeconds(spec.path("leaseDurationSeconds").asInt());
    boolean held =
        !spec.path("holderIdentity").asText("").isEmpty()
            && (before != null || !isLongOverdue(spec, term))
            && overlap.isSharedWith(key);
    sightings.put(key, new Sighting(spec, held ? Instant.now().plus(term) : Instant.MIN));
  }

  private static boolean isLongOverdue(JsonNode spec, Duration term) {
    return spec.hasNonNull("renewTime")
        && Instant.parse(spec.path("renewTime").asText())
            .plus(term)
            .plus(LONG_OVERDUE)
            .isBefore(Instant.now());
  }

  private static Key keyOf(JsonNode lease) {
    return new Key(lease.at("/metadata/namespace").asText(), lease.at("/metadata/name").asText());
  }

  @Override
  public void close() {
    informers.forEach(Informer::close);
  }

  private final class Follower implements Informer.Listener<ObjectNode> {
    private final String namespace;

    Follower(String namespace) {
      this.namespace = namespace;
    }

    @Override
    public void updated(ObjectNode lease) {
      news.add(() -> saw(lease));
    }

    @Override
    public void removed(ObjectNode lease) {
      news.add(() -> sightings.remove(keyOf(lease)));
    }

    @Override
    public void failed(WeirException failure) {
      String message = WeirException.messageOf(failure);
      news.add(() -> {
        if (!message.equals(lastFailure)) {
          log.error(
              "cannot watch the Leases in "
                  + namespace
                  + " for Flux, so Weir does not start unless it has already; see --flux-namespace",
              message);
        }
        lastFailure = message;
      });
    }
  }
}
