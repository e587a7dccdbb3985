package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.KubeException;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The run loop of one kind: all that happens around its {@link Reconciler}. */
final class Controller<R extends Resource> {
  private static final Duration OUTAGE_POLL = Duration.ofSeconds(5);
  private static final Duration QUIET_WAIT = Duration.ofSeconds(5);
  private static final Duration FIRST_QUIET_WAIT = Duration.ofSeconds(3);

  private final Reconciler<R> reconciler;
  private final Controllers shared;
  private final Settings settings;
  private final Store<R> store;
  private final OwnWrites writes;
  private final WorkQueue queue;
  private final Map<Key, Memory> memories = new ConcurrentHashMap<>();
  private volatile boolean retired;

  Controller(Reconciler<R> reconciler, Controllers shared, ScheduledExecutorService clock) {
    this.reconciler = reconciler;
    this.shared = shared;
    this.settings = shared.settings();
    this.store = shared.store(reconciler.kind());
    this.writes = new OwnWrites(reconciler, store, shared.kube());
    this.queue = new WorkQueue(settings.concurrent(), clock, this::process);
    store.listen(this::changed);
    shared
        .metrics()
        .showController(reconciler.kind(), () -> shared.isStarted() ? queue.depth() : 0);
  }

  ApiKind<R> kind() {
    return reconciler.kind();
  }

  String name() {
    return reconciler.controllerName();
  }

  WorkQueue queue() {
    return queue;
  }

  Waker waker(Key key) {
    return new Waker(queue, key);
  }

  void wakeAll() {
    store.stored().forEach(stored -> queue.add(stored.key(), true));
  }

  /** Lets the runs at work end, and gives back all that was kept for the objects. */
  void retire() {
    retired = true;
    queue.awaitEmpty();
    List.copyOf(memories.keySet()).forEach(this::forget);
    queue.cancelTimers();
    shared.metrics().forgetController(kind());
  }

  private void forget(Key key) {
    Memory memory = memories.remove(key);
    if (memory != null) {
      memory.clear();
      shared.configs().dropUnread();
      shared.metrics().forget(kind(), key);
    }
  }

  void dryRun(ObjectNode json, ReconcileContext run) {
    reconciler.dryRun(store.decode(json), run);
  }

  private void changed(Key key, @Nullable Stored before, @Nullable Stored after) {
    if (!triggerOf(before).equals(triggerOf(after))) {
      queue.add(key, store.isSynced());
    }
  }

  /** The parts of an object whose change starts a run. */
  private List<Object> triggerOf(@Nullable Stored stored) {
    if (stored == null || !isOurs(stored)) {
      return List.of();
    }
    ObjectMeta metadata = stored.metadata();
    if (kind().userDefined()) {
      return List.of(
          metadata.uid(),
          metadata.generation(),
          metadata.deletionTimestamp() != null,
          metadata.annotations(),
          metadata.labels());
    }
    Map<String, String> annotations = new HashMap<>(metadata.annotations());
    annotations
        .keySet()
        .removeIf(key ->
            !key.equals(ReconcileContext.REQUESTED_AT)
                && !key.equals(kind().group() + "/reconcile")
                && !key.startsWith("weir.dev/"));
    return List.of(
        metadata.uid(),
        metadata.generation(),
        metadata.deletionTimestamp() != null,
        annotations,
        reconciler.runsOnLabels() ? metadata.labels() : Map.of());
  }

  private boolean isOurs(Stored stored) {
    return !retired
        && (kind().userDefined() || settings.shard().matches(stored.metadata().labels()));
  }

  private void process(WorkQueue.Turn turn) {
    Key key = turn.key();
    if (!isVerified(key)) {
      queue.addAfter(key, OUTAGE_POLL);
      return;
    }
    Stored stored = store.stored(key).filter(this::isOurs).orElse(null);
    Memory known = memories.get(key);
    if (known != null && (stored == null || !known.belongsTo(stored.metadata()))) {
      forget(key);
    }
    if (stored == null) {
      return;
    }
    Memory memory = memories.computeIfAbsent(key, _ -> new Memory(stored.metadata().uid()));
    memory.stopObserving();
    ObjectNode json = stored.json();
    ReconcileContext run =
        new ReconcileContext(this, shared, turn, memory, stored.metadata(), json.path("status"));
    shared.metrics().began(kind(), key);
    String result;
    try {
      result =
          shared.memory().during(new MemoryWaiter(run), () -> attempt(stored, json, run, memory));
    } catch (RuntimeException | Error e) {
      result = "error";
      recover(e, run, memory);
    }
    run.dropProgress();
    shared.metrics().ran(kind(), key, result, run.elapsed());
  }

  /** False while the cache has an object that the server does not bear out. */
  private boolean isVerified(Key key) {
    try {
      return store
          .stored(key)
          .filter(this::isOurs)
          .map(Stored::metadata)
          .map(store::verify)
          .orElse(true);
    } catch (WeirException e) {
      shared.log().debug(key + " waits for the API server: " + e.getMessage());
      return false;
    }
  }

  boolean verify(ObjectMeta metadata) {
    return store.verify(metadata);
  }

  /** The status or the finalizer could not be written, so the log is all there is. */
  private void recover(Throwable fault, ReconcileContext run, Memory memory) {
    if (fault instanceof KubeException refusal && (refusal.isConflict() || refusal.isNotFound())) {
      run.log().debug("the object changed meanwhile: " + refusal.getMessage());
    } else if (fault instanceof WeirException) {
      run.log().error("cannot update the object", WeirException.messageOf(fault));
    } else {
      run.log().bug(fault);
    }
    queue.addAfter(run.key(), backoff(memory));
  }

  /** Returns the result under the name that Flux's metrics give it. */
  private String attempt(Stored stored, ObjectNode json, ReconcileContext run, Memory memory) {
    ObjectMeta metadata = stored.metadata();
    try {
      R object = store.decode(json);
      if (reconciler.isStatic(object)) {
        writes.makeStatic(metadata, json);
        return "success";
      }
      if (run.pauses().removeEnded()) {
        return "requeue";
      }
      if (run.pauses().own().isPresent()) {
        rest(object, run);
        return "success";
      }
      run.pauses().confirm();
      if (metadata.deletionTimestamp() != null) {
        if (metadata.finalizers().contains(reconciler.finalizer())) {
          reconciler.cleanUp(object, run);
          writes.setFinalizer(metadata, false);
        }
        return "success";
      }
      if (!writes.setFinalizer(metadata, true)) {
        return "success";
      }
      if (stored.suspended()) {
        reconciler.suspended(object, run);
        // As in Flux, so that suspending a Ready object holds up neither its parent nor a
        // dependant.
        if (run.status().isTrue(Status.READY)) {
          observeGeneration(run);
        }
        finish(run);
        return "success";
      }
      return conclude(reconciler.reconcile(object, run), run, memory);
    } catch (Failure failure) {
      return fail(failure, json, run, memory);
    } catch (WeirException e) {
      return fail(Failure.retry("Failed", WeirException.messageOf(e)), json, run, memory);
    } catch (RuntimeException | StackOverflowError e) {
      run.log().bug(e);
      return fail(
          Failure.retry(
              "Failed",
              "internal error ("
                  + e.getClass().getSimpleName()
                  + "); the controller's log has the trace"),
          json,
          run,
          memory);
    }
  }

  /**
   * A paused object is treated as a suspended one, but it will catch up by itself. So a new spec, a
   * request to reconcile and its deletion all stay due, and nobody is told that they were handled.
   */
  private void rest(R object, ReconcileContext run) {
    JsonNode observed = run.status().get("observedGeneration");
    reconciler.suspended(object, run);
    run.status().set("observedGeneration", observed.isNumber() ? observed.asLong() : null);
    run.pauses().show();
    run.publish();
  }

  private String conclude(Outcome outcome, ReconcileContext run, Memory memory) {
    return switch (outcome) {
      case Outcome.Done(Duration interval) -> {
        observeGeneration(run);
        run.pauses().forgetUnmet();
        finish(run);
        memory.succeeded();
        shared.metrics().succeeded(kind(), run.key());
        if (!interval.isPositive()) {
          yield "success";
        }
        double spread =
            settings.jitterPercent() / 100.0 * (2 * ThreadLocalRandom.current().nextDouble() - 1);
        queue.addAfter(run.key(), Duration.ofMillis((long) (interval.toMillis() * (1 + spread))));
        yield "requeue_after";
      }
      case Outcome.Unfinished _ -> {
        finish(run);
        queue.addAfter(run.key(), backoff(memory));
        yield "requeue";
      }
      case Outcome.Superseded _ -> {
        run.pauses().show();
        run.publish();
        yield "requeue";
      }
    };
  }

  private String fail(Failure failure, JsonNode before, ReconcileContext run, Memory memory) {
    if (failure.isPause()) {
      run.waker().wake();
      return "requeue";
    }
    if (shared.memory().wasTurnedAway()) {
      // The next run is due within seconds, so this is not worth a condition and an alert.
      run.log().info(WeirException.messageOf(failure));
      return "requeue";
    }
    if (failure.isWaiting() && isOverSoon(before, run)) {
      return "requeue";
    }
    Status status = run.status();
    String message = WeirException.messageOf(failure);
    status.markFalse(Status.READY, failure.reason(), message);
    if (failure.isStalled()) {
      status.markTrue(Status.STALLED, failure.reason(), message);
    } else {
      status.markTrue(
          Status.RECONCILING,
          "ProgressingWithRetry",
          failure.isWaiting() ? "Waiting" : "Retrying after a failure");
    }
    if (failure.kind() == Failure.Kind.STALL) {
      observeGeneration(run);
    }
    if (!failure.isWaiting()) {
      shared.metrics().failed(kind(), run.key(), status);
    }
    if (!failure.isWaiting() && !failure.isQuiet()) {
      run.error(failure.reason(), message);
    } else if (!before
        .path("status")
        .path("conditions")
        .findValuesAsText("message")
        .contains(status.condition(Status.READY).orElseThrow().message())) {
      if (failure.isQuiet()) {
        run.note(failure.reason(), message);
      } else {
        run.event(failure.reason(), message);
      }
    }
    finish(run);
    if (!failure.isStalled()) {
      queue.addAfter(run.key(), delayAfter(failure, memory));
    }
    return failure.isWaiting() || failure.delay().isPresent() ? "requeue_after" : "error";
  }

  /**
   * Most waits end at once, as when a commit reaches a Ready object just before its dependency, or
   * an object is created together with its source. They are not worth a status write, an event and
   * perhaps an alert.
   */
  private static boolean isOverSoon(JsonNode before, ReconcileContext run) {
    boolean isNew = !before.path("status").has("conditions");
    boolean isSettled =
        run.status().isTrue(Status.READY)
            && before.at("/status/observedGeneration").asLong() == run.metadata().generation();
    if (run.isRequested() || !(isNew || isSettled)) {
      return false;
    }
    Instant end = Instant.now().plus(isNew ? FIRST_QUIET_WAIT : QUIET_WAIT);
    while (!run.isSuperseded() && Instant.now().isBefore(end)) {
      run.pause(Duration.between(Instant.now(), end).plusMillis(1));
    }
    return run.isSuperseded();
  }

  private Duration delayAfter(Failure failure, Memory memory) {
    if (failure.isWaiting() || failure.kind() == Failure.Kind.ALERT) {
      return settings.requeueDependency();
    }
    Duration backoff = backoff(memory);
    return failure
        .delay()
        .filter(Duration::isPositive)
        .filter(fixed -> !failure.isTransient() || fixed.compareTo(backoff) < 0)
        .orElse(backoff);
  }

  private Duration backoff(Memory memory) {
    Duration doubled = settings.minRetryDelay().multipliedBy(1L << Math.min(memory.failed(), 30));
    return doubled.compareTo(settings.maxRetryDelay()) < 0 ? doubled : settings.maxRetryDelay();
  }

  private void observeGeneration(ReconcileContext run) {
    if (reconciler.hasObservedGeneration()) {
      run.status().set("observedGeneration", run.metadata().generation());
    }
  }

  private void finish(ReconcileContext run) {
    String requestedAt = run.metadata().annotations().get(ReconcileContext.REQUESTED_AT);
    if (requestedAt != null) {
      run.status().set("lastHandledReconcileAt", requestedAt);
    }
    run.pauses().show();
    run.publish();
  }

  void publish(ObjectMeta metadata, Status status) {
    writes.publish(metadata, status);
  }
}
