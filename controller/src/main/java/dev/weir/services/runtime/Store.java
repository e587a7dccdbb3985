package dev.weir.services.runtime;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.api.meta.ApiJson;
import dev.weir.api.meta.ApiKind;
import dev.weir.api.meta.ObjectMeta;
import dev.weir.api.meta.Resource;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.values.fault.Hints;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.Key;
import dev.weir.values.manifest.LabelSelector;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind, from a {@link WatchCache}, so that a run never sees a status older than
 * the one it last wrote.
 *
 * <p>In a shard it may hold only that shard's objects. References cross shards, so its public
 * methods answer for all objects even then, with the help of {@link OtherShards}.
 */
public final class Store<R extends Resource> {
  /** Told of each change, under the cache's lock. */
  interface Listener {
    void changed(Key key, @Nullable Stored before, @Nullable Stored after);
  }

  private final ApiKind<R> kind;
  private final ResourceType type;
  private final KubeClient kube;
  private final String namespace;
  private final Cache<Stored, Optional<R>> decoded =
      Caffeine.newBuilder().weakKeys().softValues().build();

  private final WatchCache<R> own;
  private final @Nullable OtherShards<WatchCache<R>> others;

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
    this.own = new WatchCache<>(kind, kube, all.labelled(shard.toString()), log, onRestore);
    this.others =
        shard.equals(LabelSelector.EVERYTHING)
            ? null
            : new OtherShards<>(
                all,
                query -> {
                  WatchCache<R> other = new WatchCache<>(kind, kube, query, log, onRestore);
                  other.listen((key, before, after) -> passOn(shard, key, before, after));
                  return other;
                },
                own.objects()::containsKey,
                InstantSource.system());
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
    return stored(key)
        .map(cached -> decode(cached.json()))
        .filter(test)
        .or(() -> read(key).filter(test));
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
    return findAll().flatMap(stored -> own.tryDecode(stored).stream()).toList();
  }

  /**
   * As {@link #get}, but all callers get the same record, which they must not change. It is for
   * those that look at many objects again and again. One that cannot be decoded counts as absent.
   */
  public Optional<R> shared(Key key) {
    return find(key).flatMap(stored -> decoded.get(stored, own::tryDecode));
  }

  /** Every object, as {@link #shared} gives it. */
  public List<R> allShared() {
    return findAll().flatMap(stored -> decoded.get(stored, own::tryDecode).stream()).toList();
  }

  /** The objects that this store holds itself. */
  public Set<Key> keys() {
    return Set.copyOf(own.objects().keySet());
  }

  private Optional<Stored> find(Key key) {
    awaitFirstList();
    if (others == null) {
      return stored(key);
    }
    Optional<Stored> found =
        stored(key).or(() -> elsewhere(others, key).flatMap(other -> other.stored(key)));
    // A prune looks at all objects and then at single ones, which must not be older.
    Optional<Stored> inWhole =
        others.wholeIfOpen().filter(WatchCache::isCurrent).flatMap(whole -> whole.stored(key));
    return Stream.concat(found.stream(), inWhole.stream()).reduce(Store::newerOf);
  }

  /** A server that is starting may deny a kind, which must not pass for the object's absence. */
  private Optional<WatchCache<R>> elsewhere(OtherShards<WatchCache<R>> shards, Key key) {
    Optional<WatchCache<R>> other = shards.watchFor(key);
    other.ifPresent(own.isListed() ? WatchCache::awaitListed : WatchCache::awaitSynced);
    return other;
  }

  /**
   * To move an object, one first gives it to an owner and then takes it from another. The second
   * change must not be seen without the first, so the watch of all shards has to catch up with
   * ours.
   */
  private Stream<Stored> findAll() {
    awaitFirstList();
    if (others == null) {
      return stored().stream();
    }
    WatchCache<R> whole = others.whole();
    if (own.isListed()) {
      whole.awaitLevelWith(own);
    } else {
      whole.awaitSynced();
    }
    Map<Key, Stored> all = new HashMap<>(own.objects());
    whole.objects().forEach((key, seen) -> all.merge(key, seen, Store::newerOf));
    return all.values().stream();
  }

  private static Stored newerOf(Stored first, Stored second) {
    return first.version().isBefore(second.version()) ? second : first;
  }

  /**
   * For a key that is not there: a suggestion from its namespace, with a leading space, or nothing.
   */
  public String hintFor(Key missing) {
    return Hints.didYouMean(
        missing.name(),
        own.objects().keySet().stream()
            .filter(key -> key.namespace().equals(missing.namespace()))
            .map(Key::name)
            .toList());
  }

  /** Calls back, on the watch's thread, with each object that is there and each later change. */
  public void onChange(BiConsumer<Key, Optional<R>> callback) {
    listen((key, _, after) ->
        callback.accept(key, Optional.ofNullable(after).flatMap(own::tryDecode)));
  }

  /** As {@link #onChange}, for a caller that must also know of an object that cannot be decoded. */
  public void onRawChange(BiConsumer<Key, Optional<ObjectNode>> callback) {
    listen((key, _, after) -> callback.accept(key, Optional.ofNullable(after).map(Stored::json)));
  }

  /** False until the server has listed the kind, which it never does without the CRD. */
  public boolean isListed() {
    return own.isListed();
  }

  /** False while the watch has a gap. */
  public boolean isCurrent() {
    return own.isCurrent();
  }

  ResourceType type() {
    return type;
  }

  Optional<Stored> stored(Key key) {
    return own.stored(key);
  }

  Collection<Stored> stored() {
    return own.objects().values();
  }

  R decode(ObjectNode json) {
    return ApiJson.decode(json, kind.type());
  }

  /** Whether the objects have been listed, or the kind has proved not to be installed. */
  boolean isSynced() {
    return own.isSynced();
  }

  /** See {@link WatchCache#verify}. */
  boolean verify(ObjectMeta known) {
    return own.verify(known);
  }

  void listen(Listener listener) {
    own.listen(listener);
  }

  /** Wakes once an aspect of the object differs from now, or it comes or goes. Returns the undo. */
  Runnable observe(Key key, Function<R, ?> aspect, Runnable wake) {
    return observeAspect(key, (_, decoded) -> decoded.get().map(aspect), wake);
  }

  /** Wakes at any change of the object. */
  Runnable observeAll(Key key, Runnable wake) {
    return observeAspect(key, (stored, _) -> stored.map(Stored::version), wake);
  }

  /** Wakes only when an owner begins or ends to hold a change, or the reason changes. */
  Runnable observeHold(Key key, Runnable wake) {
    return observeAspect(
        key, (stored, _) -> stored.map(Stored::hold).filter(hold -> !hold.isEmpty()), wake);
  }

  private Runnable observeAspect(Key key, WatchCache.Aspect<R> aspect, Runnable wake) {
    awaitFirstList();
    // One that leaves for another shard wakes as if it had gone, and the next run finds it there.
    Runnable undo = own.observe(key, aspect, wake);
    if (others == null || stored(key).isPresent()) {
      return undo;
    }
    try {
      Optional<Runnable> undoThere =
          elsewhere(others, key).map(other -> other.observe(key, aspect, wake));
      return () -> {
        undo.run();
        undoThere.ifPresent(Runnable::run);
      };
    } catch (WeirException e) {
      undo.run();
      throw e;
    }
  }

  /** Takes the answer to a write of ours, which the watch may not have brought yet. */
  void wrote(ObjectNode answer) {
    own.wrote(answer);
  }

  /** Reads an object again after a conflict. */
  void refresh(Key key) {
    kube.get(type.ref(key.namespace(), key.name())).ifPresent(this::wrote);
  }

  void close() {
    own.close();
    if (others != null) {
      others.close();
    }
  }

  void dropUnusedOfOtherShards() {
    if (others != null) {
      others.closeUnused();
    }
  }

  /** Tells the listeners of another shard's object, for as long as it is being watched. */
  private void passOn(
      LabelSelector shard, Key key, @Nullable Stored before, @Nullable Stored after) {
    if (Stream.of(before, after)
        .noneMatch(stored -> stored != null && shard.matches(stored.metadata().labels()))) {
      own.passOn(key, before, after);
    }
  }

  /** Waits until {@link #onChange} has told of the objects that were there at the start. */
  public void awaitFirstList() {
    own.awaitSynced();
  }
}
