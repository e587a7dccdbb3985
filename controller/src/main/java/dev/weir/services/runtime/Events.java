package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.tree.Digests;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Stores events as core Events and hands them to subscribers, never slowing a run. While runs wait
 * in line, the API server is better spent on them, so Normal events are stored a little later.
 */
public final class Events {
  private static final int BACKLOG = 20_000;
  private static final int WRITERS = 4;
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int LONGEST_MESSAGE = 32768;

  /** A repeat of a stored event raises its count instead of adding another. */
  private record Repeat(String name, AtomicInteger count) {}

  private final KubeClient kube;
  private final Log log;
  private final Rush rush;

  /** Emitted and not yet stored. */
  private final AtomicInteger unstored = new AtomicInteger();

  private volatile Instant lastWarning = Instant.MIN;
  private final BlockingQueue<Event> backlog = new LinkedBlockingQueue<>(BACKLOG);
  private final List<Consumer<Event>> subscribers = new CopyOnWriteArrayList<>();
  private final AtomicLong lastSuffix = new AtomicLong();
  private final Cache<String, Repeat> recent =
      Caffeine.newBuilder().maximumSize(4096).expireAfterWrite(Duration.ofMinutes(30)).build();

  Events(KubeClient kube, Log log, Rush rush) {
    this.rush = rush;
    this.kube = kube;
    this.log = log;
    for (int i = 0; i < WRITERS; i++) {
      Thread.ofVirtual().name("events").start(this::drain);
    }
  }

  /** The subscriber gets all but trace events and hints, on the run's thread: it must not block. */
  public void subscribe(Consumer<Event> subscriber) {
    subscribers.add(subscriber);
  }

  public void emit(Event event) {
    if (event.severity().isWarningOrError()) {
      lastWarning = event.time();
    }
    if (event.severity() != Event.Severity.UNSTORED) {
      unstored.incrementAndGet();
      if (!backlog.offer(event)) {
        unstored.decrementAndGet();
        log.debug("the backlog of events is full; dropped one of " + Key.of(event.object()));
      }
    }
    if (event.severity() != Event.Severity.TRACE && event.severity() != Event.Severity.HINT) {
      subscribers.forEach(subscriber -> subscriber.accept(event));
    }
  }

  boolean isIdle() {
    return unstored.get() == 0;
  }

  private void drain() {
    while (true) {
      try {
        storeInTurn(backlog.take());
      } catch (InterruptedException _) {
        return;
      }
    }
  }

  /** A warning does not wait, and so neither do the events before it. */
  private void storeInTurn(Event event) throws InterruptedException {
    while (rush.holdsBack(event.time())
        && lastWarning.isBefore(event.time())
        && backlog.size() < BACKLOG / 2) {
      Thread.sleep(POLL);
    }
    try {
      store(event);
    } catch (WeirException e) {
      // Usual while a namespace is being deleted, and the run's log has the same text.
      log.debug("cannot store an event: " + e.getMessage());
    } finally {
      unstored.decrementAndGet();
    }
  }

  private void store(Event event) {
    String identity =
        Digests.sha256(
            String.join(
                "\n",
                event.object().uid(),
                event.reason(),
                event.message(),
                event.metadata().toString()));
    Repeat repeat = recent.get(identity, _ -> new Repeat(newName(event), new AtomicInteger()));
    String namespace =
        event.object().namespace().isEmpty() ? "default" : event.object().namespace();
    String time = event.time().truncatedTo(ChronoUnit.SECONDS).toString();
    int count = repeat.count().incrementAndGet();
    try {
      if (count == 1) {
        kube.create(
            ResourceType.EVENT, namespace, json(event, repeat.name(), time), event.controller());
      } else {
        kube.patch(
            ResourceType.EVENT.ref(namespace, repeat.name()),
            KubeClient.Patch.MERGE,
            KubeJson.object().put("count", count).put("lastTimestamp", time),
            event.controller());
      }
    } catch (KubeException e) {
      recent.invalidate(identity);
      throw e;
    }
  }

  /** Names rise with time, which keeps the events of one second in order. */
  private String newName(Event event) {
    long nanos = ChronoUnit.NANOS.between(Instant.EPOCH, event.time());
    String name = event.object().name();
    return name.substring(0, Math.min(name.length(), 230))
        + "."
        + Long.toHexString(lastSuffix.updateAndGet(last -> Math.max(last + 1, nanos)));
  }

  private static ObjectNode json(Event event, String name, String time) {
    ObjectNode json = KubeJson.object().put("apiVersion", "v1").put("kind", "Event");
    ObjectNode annotations = json.putObject("metadata").put("name", name).putObject("annotations");
    event.metadata().forEach(annotations::put);
    ObjectMeta object = event.object();
    json.putObject("involvedObject")
        .put("apiVersion", event.kind().apiVersion())
        .put("kind", event.kind().kind())
        .put("namespace", object.namespace())
        .put("name", object.name())
        .put("uid", object.uid())
        .put("resourceVersion", object.resourceVersion());
    json.putObject("source").put("component", event.controller());
    return json.put("reportingComponent", event.controller())
        .put("type", event.severity().isWarningOrError() ? "Warning" : "Normal")
        .put("reason", event.reason())
        .put("action", event.action())
        .put("message", Status.cut(event.message(), LONGEST_MESSAGE))
        .put("firstTimestamp", time)
        .put("lastTimestamp", time)
        .put("count", 1);
  }
}
