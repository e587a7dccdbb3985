package dev.weir.services.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.Condition;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.Caller;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.memory.MemoryBudget;
import dev.weir.values.fault.Scrubber;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** One run for one object: its status, its events and log, what it reads, and how it waits. */
public final class ReconcileContext {
  public static final String REQUESTED_AT = "reconcile.fluxcd.io/requestedAt";

  /** A {@link #memory} value that holds something to give back when its object goes. */
  public interface Releasable {
    void release();
  }

  private final Controller<?> controller;
  private final Controllers shared;
  private final WorkQueue.Turn turn;
  private final Memory memory;
  private final ObjectMeta metadata;
  private final Waker waker;
  private final Scrubber scrubber;
  private final Status status;
  private final Log log;
  private final boolean requested;
  private final Pauses pauses;
  private final List<PlannedChange> plannedChanges =
      Collections.synchronizedList(new ArrayList<>());
  private final Progress progress = new Progress();
  private final Instant started = Instant.now();

  /** Whether the stored status says Ready, which others act on, so that progress must not wait. */
  private volatile boolean showsReady;

  private final Map<String, String> eventMetadata = new ConcurrentHashMap<>();

  ReconcileContext(
      Controller<?> controller,
      Controllers shared,
      WorkQueue.Turn turn,
      Memory memory,
      ObjectMeta metadata,
      JsonNode storedStatus) {
    this.controller = controller;
    this.shared = shared;
    this.turn = turn;
    this.memory = memory;
    this.metadata = metadata;
    this.scrubber = new Scrubber(turn.key().toString());
    this.waker = controller.waker(turn.key());
    this.status = new Status(storedStatus, metadata.generation(), scrubber);
    this.showsReady = status.isTrue(Status.READY);
    this.log = shared.log().about(controller.kind(), turn.key(), scrubber);
    String requestedAt = metadata.annotations().get(REQUESTED_AT);
    this.requested =
        requestedAt != null
            && !requestedAt.equals(storedStatus.path("lastHandledReconcileAt").asText(""));
    this.pauses = new Pauses(this);
  }

  public Key key() {
    return turn.key();
  }

  public ObjectMeta metadata() {
    return metadata;
  }

  public ApiKind<?> kind() {
    return controller.kind();
  }

  public Settings settings() {
    return shared.settings();
  }

  /** The local cluster as Weir itself, for Weir's own records. */
  public KubeClient kube() {
    return shared.kube().onBehalfOf(caller());
  }

  /** Whom this run's requests are sent for, in any cluster. */
  public Caller caller() {
    return turn.caller();
  }

  public Status status() {
    return status;
  }

  /** Ask it before writing or deleting an object. */
  public Pauses pauses() {
    return pauses;
  }

  public Log log() {
    return log;
  }

  /** Tell it of every secret that the run comes to know; {@link #secret} does so itself. */
  public Scrubber scrubber() {
    return scrubber;
  }

  /** Whether someone asked for this run, as {@code flux reconcile} does: then check everything. */
  public boolean isRequested() {
    return requested;
  }

  /** Whether nothing but a timer, or the start of the process, led to this run. */
  public boolean isRoutine() {
    return turn.isRoutine();
  }

  /** Whether this is a run of a {@link DryRun}, whose status and events go nowhere. */
  public boolean isDryRun() {
    return shared.kube().isDryRun();
  }

  /** In a dry run, reports what a real run would do or meet. Otherwise it does nothing. */
  public void reportPlanned(PlannedChange.Type type, String message) {
    if (isDryRun()) {
      ObjectId subject =
          new ObjectId(kind().group(), kind().kind(), key().namespace(), key().name());
      plannedChanges.add(new PlannedChange(subject, type, scrubber.scrub(message)));
    }
  }

  List<PlannedChange> plannedChanges() {
    return plannedChanges;
  }

  /** Counts an object of this owner that was restored. */
  public void countDriftCorrection(boolean inFight) {
    shared.metrics().corrected(controller.kind(), key(), inFight);
  }

  public Duration elapsed() {
    return Duration.between(started, Instant.now());
  }

  /** Stores the status now, if it has changed, so that progress shows or a step is on record. */
  public void publish() {
    if (!isDryRun()) {
      dropProgress();
      controller.publish(metadata, status);
      showsReady = status.isTrue(Status.READY);
    }
  }

  /**
   * Stores the status as it is now, unless a later one follows within moments. For mere progress.
   */
  public void showProgress() {
    if (!isDryRun()) {
      Status draft = status.copy();
      progress.showSoon(
          () -> controller.publish(metadata, draft), showsReady ? Rush.NONE : shared.rush());
    }
  }

  void dropProgress() {
    progress.drop();
  }

  /** State kept between this object's runs. It is lost at a restart, and when the object goes. */
  public <T> T memory(Class<T> type, Supplier<T> initial) {
    return memory.get(type, initial);
  }

  /** The objects of a kind, from the cache. Reading them this way starts no later run. */
  public <T extends Resource> Store<T> store(ApiKind<T> kind) {
    return shared.store(kind);
  }

  /**
   * Reads an object, and asks for a run when the given aspect of it changes, or it comes or goes.
   */
  public <T extends Resource> Optional<T> observe(ApiKind<T> kind, Key key, Function<T, ?> aspect) {
    Store<T> store = store(kind);
    memory.observing(store.observe(key, aspect, waker::wake));
    return store.get(key);
  }

  /** The {@code data} of a ConfigMap in the object's namespace; see {@link #secret}. */
  public Optional<Map<String, String>> configMap(String name) {
    return configMap(key().namespace(), name);
  }

  /** A ConfigMap elsewhere. Never pass a tenant's choice of namespace. */
  public Optional<Map<String, String>> configMap(String namespace, String name) {
    return config(ResourceType.CONFIG_MAP, namespace, name).map(KubeJson::textsOf);
  }

  /**
   * The data of a Secret in the object's namespace. A run follows when a missing one appears, or
   * one with the watch label changes. A routine run gets an unchanged one with no request.
   */
  public Optional<Map<String, byte[]>> secret(String name) {
    return secret(key().namespace(), name);
  }

  /** A Secret elsewhere, for those that a flag names. Never pass a tenant's choice of namespace. */
  public Optional<Map<String, byte[]>> secret(String namespace, String name) {
    Optional<Map<String, byte[]>> secret =
        config(ResourceType.SECRET, namespace, name).map(KubeJson::bytesOf);
    secret.ifPresent(
        data -> data.values().forEach(value -> scrubber.hide(new String(value, UTF_8))));
    return secret;
  }

  private Optional<JsonNode> config(ResourceType type, String namespace, String name) {
    Configs.Reading reading =
        shared.configs().read(type.ref(namespace, name), turn.isRoutine(), waker);
    memory.observing(reading.stopObserving());
    return reading.data();
  }

  /** Has something ended when this object's next run begins, or the object goes. */
  public void beforeNextRun(Runnable end) {
    memory.observing(end);
  }

  /** Whether runs are in line for a worker, so that requests which only inform should wait. */
  public boolean isRushed() {
    return shared.rush().runsWait().getAsBoolean();
  }

  /** Call before deleting. A run that waited through an outage may act on what etcd has lost. */
  public void requireCurrent() {
    if (!isDryRun() && !controller.verify(metadata)) {
      throw new WeirException("the object is gone");
    }
  }

  /** Admits builds and renders by the memory they need. */
  public MemoryBudget memoryBudget() {
    return shared.memory();
  }

  public Waker waker() {
    return waker;
  }

  /**
   * Waits, holding no worker, for a {@link Waker#nudge}, a trigger or the time to be up. It may
   * return early, so call it in a loop, and only on the run's own thread.
   */
  public void pause(Duration longest) {
    shared.memory().whileIdle(() -> turn.pause(longest));
  }

  /** Whether a change has asked for another run, so that a wait may as well end. */
  public boolean isSuperseded() {
    return turn.isSuperseded();
  }

  /** Whether the object's spec has changed since this run began, or the object is going. */
  boolean hasNewSpec() {
    return shared
        .store(kind())
        .stored(key())
        .filter(now -> now.metadata().generation() == metadata.generation())
        .isEmpty();
  }

  /** Lets all urgent runs go first; for one that has found only bookkeeping to do. */
  public void stepAside() {
    turn.stepAside();
  }

  Controllers shared() {
    return shared;
  }

  /** Adds a key, such as {@code revision}, to all later events of this run. */
  public void annotateEvents(String key, String value) {
    eventMetadata.put(controller.kind().group() + "/" + key, value);
  }

  /** A Normal event, stored and forwarded to Alerts, and a line in the log. */
  public void event(String reason, String message) {
    event(Event.Severity.INFO, reason, message, Map.of());
  }

  /** A Normal event that is stored and reaches no Alert, and a line in the log. */
  public void note(String reason, String message) {
    if (!isDryRun()) {
      log.info(message);
    }
    event(Event.Severity.TRACE, reason, message, Map.of());
  }

  /** A Warning event, stored and forwarded to Alerts, and a line in the log. It pages no one. */
  public void warning(String reason, String message) {
    event(Event.Severity.WARNING, reason, message, Map.of());
  }

  /** A Warning event that is stored and reaches no Alert, and a line in the log. */
  public void hint(String reason, String message) {
    event(Event.Severity.HINT, reason, message, Map.of());
  }

  /** As {@link #warning}, for a failure: it also opens an incident and fails a commit's status. */
  public void error(String reason, String message) {
    event(Event.Severity.ERROR, reason, message, Map.of());
  }

  /**
   * Keeps a condition that exists only while something needs attention, and warns when it appears
   * or changes. An empty message removes it.
   */
  public void flag(String conditionType, String reason, String message) {
    if (keep(conditionType, reason, message)) {
      warning(reason, message);
    }
  }

  /** As {@link #flag}, but its event is an {@link #error}. */
  public void flagError(String conditionType, String reason, String message) {
    if (keep(conditionType, reason, message)) {
      error(reason, message);
    }
  }

  /** As {@link #flag}, for something that is meant, so its event is a Normal one. */
  public void inform(String conditionType, String reason, String message) {
    if (keep(conditionType, reason, message)) {
      event(reason, message);
    }
  }

  /** True if the condition has appeared or changed. */
  private boolean keep(String conditionType, String reason, String message) {
    if (message.isEmpty()) {
      status.remove(conditionType);
      return false;
    }
    Optional<String> before = status.condition(conditionType).map(Condition::message);
    status.markTrue(conditionType, reason, message);
    return !before.equals(status.condition(conditionType).map(Condition::message));
  }

  /** An event with further metadata, whose keys get the object's group as a prefix. */
  public void event(
      Event.Severity severity, String reason, String message, Map<String, String> extra) {
    if (isDryRun()) {
      if (severity.isWarningOrError()) {
        reportPlanned(PlannedChange.Type.NOTE, message);
      }
      return;
    }
    Map<String, String> all = new TreeMap<>();
    metadata
        .annotations()
        .forEach((key, value) -> {
          if (key.startsWith("event.toolkit.fluxcd.io/")) {
            all.put(key, value);
          }
        });
    all.putAll(eventMetadata);
    status
        .condition(Status.CHANGE_HELD)
        .filter(held -> held.status().equals("True"))
        .ifPresent(
            held -> all.put(controller.kind().group() + "/" + Event.CHANGE_HELD, held.reason()));
    extra.forEach((key, value) -> all.put(controller.kind().group() + "/" + key, value));
    switch (severity) {
      case ERROR, WARNING -> log.error(reason, message);
      case HINT, INFO -> log.info(message);
      case TRACE, UNSTORED -> log.debug(message);
    }
    shared
        .events()
        .emit(
            new Event(
                controller.kind(),
                metadata,
                controller.name(),
                severity,
                reason,
                scrubber.scrub(message),
                all,
                Instant.now()));
  }
}
