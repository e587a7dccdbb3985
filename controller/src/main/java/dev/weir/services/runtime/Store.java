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
import dev.weir.values.manifest.LabelSelector;
import java.time.InstantSource;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind, kept current by a watch and by our own writes, so that a run never sees
 * a status older than the one it last wrote.
 *
 * <p>In a shard it may hold only that shard's objects. References cross shards, so its public
 * methods answer for all objects even then, with the help of {@link OtherShards}.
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

  private final @Nullable OtherShards<R> others;
  private boolean closed;

  /** Holds the objects of the query that the shard selects. */
  Store(
      ApiKind<R> kind,
      KubeClient kube,
      Query all,
      LabelSelector shard,
      Log log,
      Runnable onRestore) {
    this.kind = kind;
    this.type = all.type();
    this.kube = kube;
    this.namespace = all.namespace();
    this.onRestore = onRestore;
    this.others =
        shard.equals(LabelSelector.EVERYTHING)
            ? null
            : new OtherShards<>(
                all,
                query -> {
                  Store<R> other =
                      new Store<>(kind, kube, query, LabelSelector.EVERYTHING, log, onRestore);
                  other.listen((key, before, after) -> passOn(shard, key, before, after));
                  return other;
                },
                objects::containsKey,
                InstantSource.system());
    this.informer =
        new Informer<>(
            kube,
            all.labelled(shard.toString()),
            object -> Stored.of(kind, object),
            new Follower(log));
  }

  public Optional<R> get(Key key) {
    return json(key).map(this::decode);
  }

  /**
   * The object if it passes a test, such as that it owns something. Before the answer is no, the
   * server is asked, since the cache may be behind.
   */
  public Optional<R> confirm(Key key, Predicate<R> test) {
    awaitFirstList();
    return stored(key).map(own -> decode(own.json())).filter(test).or(() -> read(key).filter(test));
  }

  /** The object as the server has it now. Outside the watched namespace there is none. */
  public Optional<R> read(Key key) {
    return namespace.isEmpty() || namespace.equals(key.namespace())
        ? kube.get(type.ref(key.namespace(), key.name())).map(this::decode)
        : Optional.empty();
  }

  /** The whole object, with the fields that its record lacks. */
  public Optional<ObjectNode> json(Key key) {
    return find(key).map(Stored::json);
  }

  /** Every object that can be decoded; one that cannot says so in its own status. */
  public List<R> all() {
    return findAll().flatMap(stored -> tryDecode(stored).stream()).toList();
  }

  /**
   * As {@link #get}, but all callers get the same record, which they must not change. It is for
   * those that look at many objects again and again. One that cannot be decoded counts as absent.
   */
  public Optional<R> shared(Key key) {
    return find(key).flatMap(stored -> decoded.get(stored, this::tryDecode));
  }

  /** Every object, as {@link #shared} gives it. */
  public List<R> allShared() {
    return findAll().flatMap(stored -> decoded.get(stored, this::tryDecode).stream()).toList();
  }

  /** The objects that this store holds itself. */
  public Set<Key> keys() {
    return Set.copyOf(objects.keySet());
  }

  private Optional<Stored> find(Key key) {
    awaitFirstList();
    Optional<Stored> own = stored(key);
    if (others == null) {
      return own;
    }
    return own.isEmpty()
        ? others.storeFor(key).flatMap(other -> other.find(key))
        : others
            .wholeIfOpen()
            .flatMap(whole -> whole.stored(key))
            .map(seen -> newerOf(seen, own.get()))
            .or(() -> own);
  }

  /**
   * One watch shows the changes of all shards in their order, so the answer is never behind that of
   * the whole kind. This store may be ahead, by our own writes.
   */
  private Stream<Stored> findAll() {
    awaitFirstList();
    if (others == null) {
      return objects.values().stream();
    }
    Map<Key, Stored> all = new HashMap<>();
    others.whole().findAll().forEach(seen -> all.put(seen.key(), seen));
    objects.forEach((key, own) -> all.merge(key, own, Store::newerOf));
    return all.values().stream();
  }

  private static Stored newerOf(Stored seen, Stored own) {
    return own.version().isBefore(seen.version()) ? seen : own;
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
    // One that leaves for another shard wakes as if it had gone, and the next run finds it there.
    Runnable undo = observeHere(key, aspect, wake);
    if (others == null || objects.containsKey(key)) {
      return undo;
    }
    try {
      Optional<Runnable> undoThere =
          others.storeFor(key).map(other -> other.observe(key, aspect, wake));
      return () -> {
        undo.run();
        undoThere.ifPresent(Runnable::run);
      };
    } catch (WeirException e) {
      undo.run();
      throw e;
    }
  }

  private Runnable observeHere(Key key, Function<R, ?> aspect, Runnable wake) {
    synchronized (this) {
      if (closed) {
        wake.run();
      }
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
    if (others != null) {
      others.close();
    }
  }

  void dropUnusedOfOtherShards() {
    if (others != null) {
      others.closeUnused();
    }
  }

  /** Closes it unless an object is observed. To the listeners its objects have then gone. */
  synchronized boolean closeIfIdle() {
    if (observers.isEmpty()) {
      closed = true;
      close();
      objects.forEach((key, stored) -> announce(key, stored, null));
    }
    return closed;
  }

  /** Tells the listeners of another shard's object, for as long as it is being watched. */
  private synchronized void passOn(
      LabelSelector shard, Key key, @Nullable Stored before, @Nullable Stored after) {
    if (!objects.containsKey(key)
        && Stream.of(before, after)
            .noneMatch(stored -> stored != null && shard.matches(stored.metadata().labels()))) {
      listeners.forEach(listener -> listener.changed(key, before, after));
    }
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
