package dev.weir.services.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.KubeException;
import dev.weir.clients.kube.ObjectRef;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.engines.plan.Owner;
import dev.weir.engines.plan.OwnerKind;
import dev.weir.services.runtime.Log;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The latest state of the objects that one type of owner follows in one cluster. There is one
 * metadata-only informer for each kind, selected by the owner label, for as long as anyone follows
 * an object of that kind. In a shard or a remote cluster it asks only for its {@link WatchScope}.
 */
final class LiveObjects {
  /** What proxies answer to a selector that is too long for them. */
  private static final Set<Integer> URL_TOO_LONG = Set.of(400, 414, 431);

  private final Cluster cluster;
  private final KubeClient kube;
  private final OwnerKind ownerKind;
  private final boolean perNamespace;
  private final Log log;
  private final Optional<WatchScope.Policy> narrowing;
  private final Map<FeedKey, Feed> feeds = new HashMap<>();

  private record FeedKey(Query query, Optional<WatchScope.Policy> narrowing) {}

  LiveObjects(
      Cluster cluster,
      OwnerKind ownerKind,
      boolean perNamespace,
      Optional<WatchScope.Policy> narrowing,
      Log log) {
    this.narrowing = narrowing;
    this.cluster = cluster;
    this.kube = cluster.kube();
    this.ownerKind = ownerKind;
    this.perNamespace = perNamespace;
    this.log = log;
  }

  Cluster cluster() {
    return cluster;
  }

  /** One owner's view of one object. */
  final class Follower {
    private final Feed feed;
    private final ObjectId id;
    private final Runnable onChange;
    private final Runnable onDoubt;
    private final LatestState latest;

    /** The owner whose labels the object must have for the watch to show it; none for any. */
    private final Optional<Owner> watchedAs;

    private Follower(
        Feed feed, ObjectId id, Optional<Owner> watchedAs, Runnable onChange, Runnable onDoubt) {
      this.watchedAs = watchedAs;
      this.feed = feed;
      this.id = id;
      this.onChange = onChange;
      this.onDoubt = onDoubt;
      this.latest = new LatestState(id);
    }

    LiveState state() {
      return latest.get();
    }

    boolean isLost() {
      return feed.closed;
    }

    boolean isWatched() {
      return feed.informer.isLive();
    }

    /** Takes the answer to a request, and returns its state, which may be outdated already. */
    LiveState saw(JsonNode object) {
      LiveState seen = LiveState.of(object, ownerKind.fieldManager());
      latest.offerAnswer(seen);
      return seen;
    }

    boolean isFailing() {
      return feed.failing.get();
    }

    /** Asks for a list if the watch took this object in without one, and tells whether it did. */
    boolean askForList() {
      boolean isUnlisted =
          feed.informer.hasWidenedSinceList()
              && feed.informer.find(id.namespace(), id.name()).isEmpty();
      if (isUnlisted) {
        feed.informer.listIfWidened();
      }
      return isUnlisted;
    }

    /**
     * Takes what the watch had brought before this follower came. Only numbers tell which is newer.
     */
    void catchUp() {
      boolean knewState = !state().version().isNone();
      Optional<LiveState> watched =
          feed.informer.find(id.namespace(), id.name()).filter(state -> state.version().isNumber());
      // If the feed is about to tell of this change, it will find it to be no news.
      if (watched.isPresent() && latest.offerWatched(watched.get()) && knewState) {
        onChange.run();
      }
    }

    /**
     * This follower, unless the object's labels name another owner, whose objects the watch may
     * leave out. Then a new follower takes its place, on a watch that has all owners' objects.
     */
    Follower fitTo(JsonNode object) {
      if (watchedAs.stream().allMatch(owner -> owner.holds(object))
          || !ownerKind.isLabelled(object)) {
        return this;
      }
      Query query =
          Query.all(feed.query.type(), id.namespace())
              .labelled(ownerKind.nameLabel())
              .onlyMetadata();
      Follower next;
      synchronized (LiveObjects.this) {
        next =
            feeds
                .computeIfAbsent(new FeedKey(query, Optional.empty()), key -> new Feed(key, null))
                .add(id, Optional.empty(), onChange, onDoubt);
        unfollow(this);
      }
      // The object may have changed since it was read.
      onDoubt.run();
      return next;
    }

    void stop() {
      unfollow(this);
    }
  }

  /**
   * Starts to follow an object. Do so before the first request for it, so that no change is missed.
   *
   * @param selector a label selector that it matches; if empty, its whole namespace is watched
   * @param onDoubt called when the object needs a new look although the watch shows no change
   */
  synchronized Follower follow(
      ObjectRef ref, String selector, Owner owner, Runnable onChange, Runnable onDoubt) {
    Query query =
        Query.all(ref.type(), selector.isEmpty() || perNamespace ? ref.namespace() : "")
            .labelled(selector)
            .onlyMetadata();
    Feed feed =
        feeds.computeIfAbsent(
            new FeedKey(query, narrowing),
            key ->
                new Feed(
                    key,
                    narrowing
                        .map(policy ->
                            new WatchScope(query, ownerKind, policy, ref.namespace(), owner.key()))
                        .orElse(null)));
    WatchScope scope = feed.scope;
    if (scope != null) {
      scope.cover(ref.namespace(), owner.key());
      feed.informer.widen(scope.query());
    }
    return feed.add(
        ref.id(),
        Optional.of(owner).filter(_ -> scope != null && scope.isByOwner()),
        onChange,
        onDoubt);
  }

  private synchronized void unfollow(Follower follower) {
    Feed feed = follower.feed;
    feed.followers.computeIfPresent(
        follower.id, (_, list) -> list.remove(follower) && list.isEmpty() ? null : list);
    if (feed.followers.isEmpty()) {
      close(feed);
    }
  }

  private synchronized void close(Feed feed) {
    if (feeds.remove(feed.key, feed)) {
      feed.closed = true;
      feed.informer.close();
      cluster.watchClosed();
    }
  }

  /** Ends the watches of some kinds, and has their owners follow the objects anew. */
  synchronized void startOver(Predicate<ResourceType> kinds) {
    for (Feed feed : List.copyOf(feeds.values())) {
      if (kinds.test(feed.query.type())) {
        close(feed);
        feed.doubt();
      }
    }
  }

  /** Has the owners look again at their objects of some kinds. */
  synchronized void doubt(Predicate<ResourceType> kinds) {
    feeds.values().stream().filter(feed -> kinds.test(feed.query.type())).forEach(Feed::doubt);
  }

  private final class Feed implements Informer.Listener<LiveState> {
    private final FeedKey key;
    private final Query query;
    private final @Nullable WatchScope scope;
    private final Map<ObjectId, List<Follower>> followers = new ConcurrentHashMap<>();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final Informer<LiveState> informer;

    private volatile boolean closed;

    Feed(FeedKey key, @Nullable WatchScope scope) {
      this.key = key;
      this.query = key.query();
      this.scope = scope;
      cluster.watchOpened(query.type());
      this.informer =
          new Informer<>(
              kube,
              scope == null ? query : scope.query(),
              object -> LiveState.of(object, ownerKind.fieldManager()),
              this);
    }

    Follower add(ObjectId id, Optional<Owner> watchedAs, Runnable onChange, Runnable onDoubt) {
      Follower follower = new Follower(this, id, watchedAs, onChange, onDoubt);
      followers.computeIfAbsent(id, _ -> new CopyOnWriteArrayList<>()).add(follower);
      return follower;
    }

    @Override
    public void updated(LiveState state) {
      for (Follower follower : followers.getOrDefault(state.id(), List.of())) {
        if (follower.latest.offerWatched(state)) {
          follower.onChange.run();
        }
      }
    }

    @Override
    public void removed(LiveState last) {
      updated(LiveState.gone(last.id(), last.version()));
    }

    /** An object that came and went while the watch was down has no event of its own. */
    @Override
    public void listed(List<LiveState> states, ResourceVersion resourceVersion) {
      failing.set(false);
      if (scope != null && showsRestore(states, resourceVersion)) {
        rewound();
        return;
      }
      states.forEach(this::updated);
      Set<ObjectId> present = states.stream().map(LiveState::id).collect(Collectors.toSet());
      // Under the lock, so that the follower for which this feed was made is in place.
      synchronized (LiveObjects.this) {
        if (informer.hasWidenedSinceList()) {
          // Another list follows at once.
          return;
        }
        followers.forEach((id, list) -> {
          if (!present.contains(id)
              && list.stream().anyMatch(follower -> !follower.state().isGone())) {
            updated(LiveState.gone(id, resourceVersion));
          } else if (!present.contains(id)) {
            list.forEach(
                follower -> follower.latest.offerWatched(LiveState.gone(id, resourceVersion)));
          }
        });
      }
    }

    /** Of an object that a widening has added, only its followers may know a version. */
    private boolean showsRestore(List<LiveState> states, ResourceVersion listVersion) {
      return states.stream()
          .anyMatch(listed ->
              followers.getOrDefault(listed.id(), List.of()).stream()
                  .anyMatch(follower -> follower.state().isUndoneBy(listed, listVersion)));
    }

    /** A restore that only loses new objects leaves no other trace. */
    @Override
    public void vanished(LiveState last) {
      removed(last);
      followers.getOrDefault(last.id(), List.of()).forEach(follower -> follower.onDoubt.run());
    }

    void doubt() {
      followers.values().stream().flatMap(List::stream).forEach(follower -> follower.onDoubt.run());
    }

    /**
     * The followers' states, and answers that runs still hold, may be from the history that is
     * lost.
     */
    @Override
    public void rewound() {
      log.info(
          "the %s at %s have gone back to an earlier state, as after an etcd restore; checking them again"
              .formatted(query.type().plural(), kube.server()));
      // An aggregated API has a store of its own, which says nothing of the other kinds.
      if (ObjectId.isBuiltIn(query.type().group())) {
        cluster.startOver();
      } else {
        startOver(query.type()::equals);
      }
    }

    @Override
    public void failed(WeirException failure) {
      if (scope != null
          && failure instanceof KubeException refusal
          && URL_TOO_LONG.contains(refusal.code())) {
        synchronized (LiveObjects.this) {
          scope.coverAllOwners();
          informer.widen(scope.query());
        }
      }
      if (!failing.getAndSet(true)) {
        log.info(
            "cannot watch %s at %s, so they are checked at each interval instead: %s"
                .formatted(query.type().plural(), kube.server(), failure.getMessage()));
        // The credentials may not reach as far as the wider watch. Those who wait for a change
        // have counted on it, and must poll now.
        if (informer.hasWidenedSinceList()) {
          followers.values().stream()
              .flatMap(List::stream)
              .forEach(follower -> follower.onChange.run());
        }
      }
    }
  }
}
