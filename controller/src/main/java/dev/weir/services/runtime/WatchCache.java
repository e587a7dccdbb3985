package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.clients.http.Pause;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one query, kept current by a watch and by our own writes. It tells listeners of
 * each change, and wakes those who observe an object.
 */
final class WatchCache<R extends Resource> implements OtherShards.Watch {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(5);

  /** What an observer cares about. The record is decoded only if one asks, and once for all. */
  interface Aspect<R> {
    Optional<?> of(Optional<Stored> stored, Supplier<Optional<R>> decoded);
  }

  private record Observer<R>(Aspect<R> aspect, Optional<?> seen, Runnable wake) {}

  private final ApiKind<R> kind;
  private final ResourceType type;
  private final KubeClient kube;
  private final Runnable onRestore;
  private final Map<Key, Stored> objects = new ConcurrentHashMap<>();
  private final Map<Key, Set<Observer<R>>> observers = new HashMap<>();
  private final List<Store.Listener> listeners = new ArrayList<>();
  private final CompletableFuture<Boolean> firstList = new CompletableFuture<>();
  private final Informer<Stored> informer;
  private boolean closed;
  private volatile boolean isListed;

  /** The version of the newest change that the watch has brought. */
  private volatile ResourceVersion lastChange = ResourceVersion.NONE;

  private volatile ResourceVersion lastList = ResourceVersion.NONE;

  WatchCache(ApiKind<R> kind, KubeClient kube, Query query, Log log, Runnable onRestore) {
    this.kind = kind;
    this.type = query.type();
    this.kube = kube;
    this.onRestore = onRestore;
    this.informer =
        new Informer<>(kube, query, object -> Stored.of(kind, object), new Follower(log));
  }

  /** A view that follows the changes. */
  Map<Key, Stored> objects() {
    return Collections.unmodifiableMap(objects);
  }

  Optional<Stored> stored(Key key) {
    return Optional.ofNullable(objects.get(key));
  }

  /** Whether the objects have been listed, or the kind has proved not to be installed. */
  boolean isSynced() {
    return firstList.isDone();
  }

  boolean isListed() {
    return isListed;
  }

  boolean isCurrent() {
    return informer.isCurrent();
  }

  void awaitSynced() {
    try {
      firstList.get(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new WeirException(cannotList(), e);
    }
  }

  /** As {@link #awaitSynced}, for a kind that is known to be installed whatever the server says. */
  void awaitListed() {
    awaitSynced();
    await(this::isListed);
  }

  /** Waits until it is no staler than the cache of a part of its objects is now. */
  void awaitLevelWith(WatchCache<R> part) {
    ResourceVersion goal = part.lastChange;
    await(() ->
        isListed
            && (isCurrent() || !part.isCurrent())
            && (hasReached(lastList, goal) || hasReached(lastChange, goal)));
  }

  private static boolean hasReached(ResourceVersion version, ResourceVersion goal) {
    return !goal.isNumber() || (version.isNumber() && !version.isBefore(goal));
  }

  private void await(BooleanSupplier isDone) {
    Instant deadline = Instant.now().plus(LONGEST_WAIT);
    while (!isDone.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new WeirException(cannotList());
      }
      Pause.take(POLL);
    }
  }

  private String cannotList() {
    return "cannot list " + type.plural() + "; see the controller's log";
  }

  /**
   * Whether an object still exists. In a gap of the watch etcd may have been restored, and a
   * deletion or an inventory that the cache knows of may be lost. So the server is asked then, and
   * the cache takes its answer.
   */
  boolean verify(ObjectMeta known) {
    if (informer.isCurrent()) {
      return true;
    }
    ResourceVersion cached =
        stored(Key.of(known))
            .filter(stored -> stored.metadata().uid().equals(known.uid()))
            .map(Stored::version)
            .orElse(ResourceVersion.NONE);
    ObjectNode live = kube.get(type.ref(known.namespace(), known.name())).orElse(null);
    if (live == null || !KubeJson.uidOf(live).equals(known.uid())) {
      return false;
    }
    if (ResourceVersion.of(live).isBefore(cached)
        || (known.deletionTimestamp() != null && !live.path("metadata").has("deletionTimestamp"))) {
      onRestore.run();
      return false;
    }
    wrote(live);
    return true;
  }

  synchronized void listen(Store.Listener listener) {
    listeners.add(listener);
    objects.forEach((key, stored) -> listener.changed(key, null, stored));
  }

  /** Tells the listeners of a change that another watch has seen, unless the object is here. */
  synchronized void passOn(Key key, @Nullable Stored before, @Nullable Stored after) {
    if (!objects.containsKey(key)) {
      listeners.forEach(listener -> listener.changed(key, before, after));
    }
  }

  /** See {@link Store#observe}. */
  synchronized Runnable observe(Key key, Aspect<R> aspect, Runnable wake) {
    if (closed) {
      wake.run();
    }
    Observer<R> observer =
        new Observer<>(
            aspect, aspect.of(stored(key), () -> stored(key).flatMap(this::tryDecode)), wake);
    observers
        .computeIfAbsent(key, _ -> Collections.newSetFromMap(new IdentityHashMap<>()))
        .add(observer);
    return () -> cancel(key, observer);
  }

  /** Takes the answer to a write of ours, which the watch may not have brought yet. */
  synchronized void wrote(ObjectNode answer) {
    Stored written = Stored.of(kind, answer);
    if (stored(written.key()).filter(written::isSameObjectAs).isPresent()) {
      put(written);
    }
  }

  @Override
  public void close() {
    informer.close();
  }

  /** To the listeners its objects have then gone. */
  @Override
  public synchronized boolean closeIfIdle() {
    if (observers.isEmpty()) {
      closed = true;
      close();
      objects.forEach((key, stored) -> announce(key, stored, null));
    }
    return closed;
  }

  Optional<R> tryDecode(Stored stored) {
    try {
      return Optional.of(ApiJson.decode(stored.json(), kind.type()));
    } catch (RuntimeException _) {
      return Optional.empty();
    }
  }

  private synchronized void cancel(Key key, Observer<R> observer) {
    observers.computeIfPresent(key, (_, set) -> set.remove(observer) && set.isEmpty() ? null : set);
  }

  private synchronized void put(Stored after) {
    Stored before = objects.get(after.key());
    if (before == null
        || !before.isSameObjectAs(after)
        || after.version().mayFollow(before.version())) {
      objects.put(after.key(), after);
      announce(after.key(), before, after);
    }
  }

  private synchronized void remove(Stored gone) {
    Stored before = objects.get(gone.key());
    if (before != null && before.isSameObjectAs(gone)) {
      objects.remove(gone.key());
      announce(gone.key(), before, null);
    }
  }

  private void announce(Key key, @Nullable Stored before, @Nullable Stored after) {
    listeners.forEach(listener -> listener.changed(key, before, after));
    Set<Observer<R>> waiting = observers.get(key);
    if (waiting != null) {
      Optional<Stored> now = Optional.ofNullable(after);
      Map<Key, Optional<R>> once = new HashMap<>();
      Supplier<Optional<R>> decoded =
          () -> once.computeIfAbsent(key, _ -> now.flatMap(this::tryDecode));
      waiting.stream()
          .filter(observer -> !observer.aspect().of(now, decoded).equals(observer.seen()))
          .forEach(observer -> observer.wake().run());
    }
  }

  private final class Follower implements Informer.Listener<Stored> {
    private final Log log;
    private String lastFailure = "";

    Follower(Log log) {
      this.log = log;
    }

    @Override
    public void rewound() {
      onRestore.run();
    }

    @Override
    public void updated(Stored object) {
      put(object);
      reach(object.version());
    }

    @Override
    public void removed(Stored object) {
      remove(object);
      reach(object.version());
    }

    private void reach(ResourceVersion version) {
      if (!hasReached(lastChange, version)) {
        lastChange = version;
      }
    }

    @Override
    public void listed(List<Stored> listed, ResourceVersion version) {
      lastFailure = "";
      lastList = version;
      isListed = true;
      firstList.complete(true);
    }

    @Override
    public void failed(WeirException failure) {
      boolean notInstalled = failure instanceof KubeException refusal && refusal.isNotFound();
      String message = notInstalled ? "its CRD is not installed" : WeirException.messageOf(failure);
      if (!message.equals(lastFailure)) {
        log.error("cannot watch " + type.plural() + "." + type.group(), message);
      }
      lastFailure = message;
      if (notInstalled) {
        firstList.complete(false);
      }
    }
  }
}
