package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.KubeJson;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import java.util.ArrayList;
import java.util.Collection;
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
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind, kept current by a watch and by our own writes, so that a run never sees
 * a status older than the one it last wrote. It holds those of every shard, since references cross
 * shards.
 */
public final class Store<R extends Resource> {
  /** Told of each change, under the store's lock. */
  interface Listener {
    void changed(Key key, @Nullable Stored before, @Nullable Stored after);
  }

  private record Observer<R>(Function<R, ?> aspect, Optional<?> seen, Runnable wake) {}

  private final ApiKind<R> kind;
  private final ResourceType type;
  private final KubeClient kube;
  private final String namespace;
  private final Runnable onRestore;
  private final Map<Key, Stored> objects = new ConcurrentHashMap<>();
  private final Map<Key, Set<Observer<R>>> observers = new HashMap<>();
  private final List<Listener> listeners = new ArrayList<>();
  private final CompletableFuture<Boolean> firstList = new CompletableFuture<>();
  private final Informer<Stored> informer;
  private final Cache<Stored, Optional<R>> decoded =
      Caffeine.newBuilder().weakKeys().softValues().build();

  Store(ApiKind<R> kind, KubeClient kube, String namespace, Log log, Runnable onRestore) {
    this.kind = kind;
    this.type = ResourceType.of(kind);
    this.kube = kube;
    this.namespace = namespace;
    this.onRestore = onRestore;
    this.informer =
        new Informer<>(
            kube, Query.all(type, namespace), object -> Stored.of(kind, object), new Follower(log));
  }

  public Optional<R> get(Key key) {
    return json(key).map(this::decode);
  }

  /**
   * The object if it passes a test, such as that it owns something. Before the answer is no, the
   * server is asked, since the cache may be behind.
   */
  public Optional<R> confirm(Key key, Predicate<R> test) {
    return get(key).filter(test).or(() -> read(key).filter(test));
  }

  /** The object as the server has it now. Outside the watched namespace there is none. */
  public Optional<R> read(Key key) {
    return namespace.isEmpty() || namespace.equals(key.namespace())
        ? kube.get(type.ref(key.namespace(), key.name())).map(this::decode)
        : Optional.empty();
  }

  /** The whole object, with the fields that its record lacks. */
  public Optional<ObjectNode> json(Key key) {
    awaitFirstList();
    return stored(key).map(Stored::json);
  }

  /** Every object that can be decoded; one that cannot says so in its own status. */
  public List<R> all() {
    awaitFirstList();
    return objects.values().stream().flatMap(stored -> tryDecode(stored).stream()).toList();
  }

  /**
   * As {@link #get}, but all callers get the same record, which they must not change. It is for
   * those that look at many objects again and again. One that cannot be decoded counts as absent.
   */
  public Optional<R> shared(Key key) {
    awaitFirstList();
    return stored(key).flatMap(stored -> decoded.get(stored, this::tryDecode));
  }

  /** Every object, as {@link #shared} gives it. */
  public List<R> allShared() {
    awaitFirstList();
    return objects.values().stream()
        .flatMap(stored -> decoded.get(stored, this::tryDecode).stream())
        .toList();
  }

  /**
   * For a key that is not there: a suggestion from its namespace, with a leading space, or nothing.
   */
  public String hintFor(Key missing) {
    return Hints.didYouMean(
        missing.name(),
        objects.keySet().stream()
            .filter(key -> key.namespace().equals(missing.namespace()))
            .map(Key::name)
            .toList());
  }

  /** Calls back, on the watch's thread, with each object that is there and each later change. */
  public void onChange(BiConsumer<Key, Optional<R>> callback) {
    listen((key, _, after) ->
        callback.accept(key, Optional.ofNullable(after).flatMap(this::tryDecode)));
  }

  ResourceType type() {
    return type;
  }

  Optional<Stored> stored(Key key) {
    return Optional.ofNullable(objects.get(key));
  }

  Collection<Stored> stored() {
    return objects.values();
  }

  R decode(ObjectNode json) {
    return ApiJson.decode(json, kind.type());
  }

  /** Whether the objects have been listed, or the kind has proved not to be installed. */
  boolean isSynced() {
    return firstList.isDone();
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

  synchronized void listen(Listener listener) {
    listeners.add(listener);
    objects.forEach((key, stored) -> listener.changed(key, null, stored));
  }

  /** Wakes once an aspect of the object differs from now, or it comes or goes. Returns the undo. */
  Runnable observe(Key key, Function<R, ?> aspect, Runnable wake) {
    awaitFirstList();
    synchronized (this) {
      Observer<R> observer =
          new Observer<>(aspect, stored(key).flatMap(this::tryDecode).map(aspect), wake);
      observers
          .computeIfAbsent(key, _ -> Collections.newSetFromMap(new IdentityHashMap<>()))
          .add(observer);
      return () -> cancel(key, observer);
    }
  }

  /** Takes the answer to a write of ours, which the watch may not have brought yet. */
  synchronized void wrote(ObjectNode answer) {
    Stored written = Stored.of(kind, answer);
    if (stored(written.key()).filter(written::isSameObjectAs).isPresent()) {
      put(written);
    }
  }

  /** Reads an object again after a conflict. */
  void refresh(Key key) {
    kube.get(type.ref(key.namespace(), key.name())).ifPresent(this::wrote);
  }

  void close() {
    informer.close();
  }

  /** Waits until {@link #onChange} has told of the objects that were there at the start. */
  public void awaitFirstList() {
    try {
      firstList.get(30, TimeUnit.SECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      throw new WeirException("cannot list " + type.plural() + "; see the controller's log", e);
    }
  }

  private Optional<R> tryDecode(Stored stored) {
    try {
      return Optional.of(decode(stored.json()));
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
      Optional<R> now = Optional.ofNullable(after).flatMap(this::tryDecode);
      waiting.stream()
          .filter(observer -> !now.map(observer.aspect()).equals(observer.seen()))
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
    }

    @Override
    public void removed(Stored object) {
      remove(object);
    }

    @Override
    public void listed(List<Stored> listed, ResourceVersion version) {
      lastFailure = "";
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
