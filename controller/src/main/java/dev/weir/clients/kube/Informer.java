package dev.weir.clients.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.values.fault.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the objects of a query by list and watch, on one virtual thread, and keeps of each only
 * what a function extracts. The listener is called on that thread, in order, and must not block.
 *
 * <p>A watch is resumed only if the server ended it in good order and took the next one at once.
 * After any other gap the objects are listed again. etcd may have been restored meanwhile, and the
 * server would accept a watch from a version that it no longer has, and say nothing.
 */
public final class Informer<T> implements AutoCloseable {
  /** A watch that ends sooner has failed, whatever the server says. */
  private static final Duration SHORTEST_WATCH = Duration.ofSeconds(1);

  /** A watch that lasts this long ends a series of failures. */
  private static final Duration SOUND_WATCH = Duration.ofSeconds(10);

  private static final Duration LONGEST_GAP = Duration.ofSeconds(3);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(12);

  /** Told what happens to the objects. */
  public interface Listener<T> {
    /** An object is new or has changed. */
    void updated(T object);

    /** An object is deleted, or no longer matches the query. */
    void removed(T object);

    /** A list lacks an object, so it was removed during a gap, or lost in a restore. */
    default void vanished(T object) {
      removed(object);
    }

    /** A full list was read, at the start or after a gap, and its changes have been told. */
    default void listed(List<T> objects, ResourceVersion version) {}

    /**
     * The server has gone back to an earlier state, as after an etcd restore, so the versions told
     * so far no longer compare with those to come. The changes follow, unless this closes the
     * informer.
     */
    default void rewound() {}

    default void failed(WeirException failure) {}
  }

  private record Item<T>(String key, ResourceVersion version, T value) {}

  private final KubeClient kube;

  /** The fields to leave out, if it lists from the server's cache. */
  private final Optional<Set<String>> skipped;

  private final Function<ObjectNode, T> extract;
  private final Listener<T> listener;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Map<String, T> values = new ConcurrentHashMap<>();
  private SeenVersions seen = new SeenVersions();
  private int failures;
  private volatile boolean live;
  private volatile boolean wantsList;
  private volatile Query query;

  /** The query of the last list. */
  private volatile Query listedQuery;

  /** When a list or a watch last bore out what has been told; none while a watch is open. */
  private volatile OptionalLong betweenWatches = OptionalLong.empty();

  private volatile @Nullable WatchStream open;

  public Informer(
      KubeClient kube, Query query, Function<ObjectNode, T> extract, Listener<T> listener) {
    this(kube, query, Optional.empty(), extract, listener);
  }

  /**
   * An informer for a person to read, never for a decision. It lists as {@link
   * KubeClient#listCached} does, so a list may be a moment older than what was told before it.
   */
  public static <T> Informer<T> fromCache(
      KubeClient kube,
      Query query,
      Set<String> skipped,
      Function<ObjectNode, T> extract,
      Listener<T> listener) {
    return new Informer<>(kube, query, Optional.of(skipped), extract, listener);
  }

  private Informer(
      KubeClient kube,
      Query query,
      Optional<Set<String>> skipped,
      Function<ObjectNode, T> extract,
      Listener<T> listener) {
    this.kube = kube.forWatches();
    this.skipped = skipped;
    this.query = query;
    this.listedQuery = query;
    this.extract = extract;
    this.listener = listener;
    Thread.ofVirtual().name("watch " + query.type().plural()).start(this::run);
  }

  /**
   * Changes the query to one that has all its objects and more. Each later change of the further
   * objects is told, but their present state only with the next list. That saves a list: the watch
   * is cut off here, and the wider one starts from the last version seen, which is from before this
   * call.
   */
  public void widen(Query wider) {
    if (!wider.equals(query)) {
      query = wider;
      cancelWatch();
    }
  }

  /** Has the present state told of the objects that a widening has added. */
  public void listIfWidened() {
    if (hasWidenedSinceList() && !wantsList) {
      wantsList = true;
      cancelWatch();
    }
  }

  private boolean owesList() {
    return wantsList && hasWidenedSinceList();
  }

  /** Whether the last list lacks a part of the query, so that it shows no object's absence. */
  public boolean hasWidenedSinceList() {
    return !listedQuery.equals(query);
  }

  /** Whether changes are arriving now. While they are not, what was last seen may be stale. */
  public boolean isLive() {
    return live
        && !isClosed()
        && betweenWatches.stream().noneMatch(since -> hasPassed(LONGEST_GAP, since));
  }

  /** Whether there has been no time for a restore since the server last bore out what was told. */
  public boolean isCurrent() {
    return isLive() || betweenWatches.stream().anyMatch(since -> !hasPassed(LONGEST_GAP, since));
  }

  /** What is known of an object. It is never older than what the listener has been told. */
  public Optional<T> find(String namespace, String name) {
    return Optional.ofNullable(values.get(namespace + "/" + name));
  }

  private boolean isClosed() {
    return closed.getCount() == 0;
  }

  private void run() {
    do {
      try {
        do {
          // A list that was under way at a widening may be of a later version than that moment.
          do {
            list();
          } while (hasWidenedSinceList() && !isClosed());
          wantsList = false;
        } while (watchUntilGap());
      } catch (RuntimeException e) {
        live = false;
        report(e);
      }
    } while (pause());
  }

  /** False if the informer is closed. The spread keeps many informers from listing together. */
  private boolean pause() {
    long doubled = FIRST_PAUSE.toMillis() << Math.min(failures++, 10);
    return pause(Math.min(doubled, LONGEST_PAUSE.toMillis()));
  }

  private boolean pause(long longest) {
    try {
      return !closed.await(
          ThreadLocalRandom.current().nextLong(longest / 2, longest), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      return false;
    }
  }

  private void list() {
    Map<String, T> listed = new LinkedHashMap<>();
    SeenVersions now = new SeenVersions();
    Query asked = query;
    Predicate<JsonNode> wasListed = asked.equals(listedQuery) ? _ -> true : listedQuery.matcher();
    Set<String> unwatched = new HashSet<>();
    Function<ObjectNode, Item<T>> read =
        object -> {
          String key = keyOf(object);
          if (!seen.has(key) && !wasListed.test(object)) {
            unwatched.add(key);
          }
          return new Item<>(key, ResourceVersion.of(object), extract.apply(object));
        };
    ListReader.Listed<Item<T>> answer =
        skipped.isPresent()
            ? kube.listCachedWithVersion(asked, skipped.get(), read)
            : listInPages(asked, read);
    for (Item<T> item : answer.items()) {
      now.put(item.key(), item.version());
      listed.put(item.key(), item.value());
    }
    now.reach(answer.version());
    if (seen.isUndoneBy(now, unwatched)) {
      tell(listener::rewound);
    }
    Map<String, T> before = values;
    SeenVersions earlier = seen;
    values = new ConcurrentHashMap<>(listed);
    seen = now;
    listedQuery = asked;
    before.keySet().removeAll(listed.keySet());
    before.values().forEach(value -> tell(() -> listener.vanished(value)));
    listed.forEach((key, value) -> {
      if (!now.agreesOn(key, earlier)) {
        tell(() -> listener.updated(value));
      }
    });
    betweenWatches = OptionalLong.of(System.nanoTime());
    tell(() -> listener.listed(List.copyOf(listed.values()), now.latest()));
  }

  private ListReader.Listed<Item<T>> listInPages(Query asked, Function<ObjectNode, Item<T>> read) {
    List<Item<T>> items = new ArrayList<>();
    ResourceVersion version = kube.list(asked, object -> items.add(read.apply(object)));
    return new ListReader.Listed<>(items, version);
  }

  /** True if there was no gap, but a list has been asked for. */
  private boolean watchUntilGap() {
    Optional<WatchStream> cutOff = Optional.empty();
    for (boolean resumes = false; !isClosed(); resumes = true) {
      Query watched = query;
      try (WatchStream stream = kube.watch(watched, seen.latest())) {
        open = stream;
        // The connection of a watch that we cut off may have been dead for a while, unnoticed.
        if (isClosed()
            || (resumes && !isLive())
            || !cutOff.stream().allMatch(stream::sharesConnectionWith)) {
          break;
        }
        long opened = System.nanoTime();
        betweenWatches = OptionalLong.empty();
        live = true;
        boolean endedWell = watched.equals(query) && !owesList() && readEvents(stream, watched);
        if (hasPassed(SOUND_WATCH, opened)) {
          failures = 0;
        }
        if (owesList() && !isClosed()) {
          betweenWatches = OptionalLong.of(System.nanoTime());
          return true;
        }
        cutOff = watched.equals(query) ? Optional.empty() : Optional.of(stream);
        if (cutOff.isEmpty() && (!endedWell || !hasPassed(SHORTEST_WATCH, opened))) {
          break;
        }
        betweenWatches = OptionalLong.of(System.nanoTime());
        if (!hasPassed(SHORTEST_WATCH, opened)) {
          // Widenings come in bursts, and one watch will do for many.
          pause(FIRST_PAUSE.toMillis());
        }
      }
    }
    live = false;
    return false;
  }

  private static boolean hasPassed(Duration time, long sinceNanos) {
    return System.nanoTime() - sinceNanos >= time.toNanos();
  }

  /**
   * False if the connection broke, the server sent an error such as "too old", or the query has
   * changed.
   */
  private boolean readEvents(WatchStream stream, Query watched) {
    try {
      for (Optional<ObjectNode> event = stream.next(); event.isPresent(); event = stream.next()) {
        String type = event.get().path("type").asText();
        if (type.equals("ERROR") || !watched.equals(query)) {
          return false;
        }
        ObjectNode object = event.get().withObjectProperty("object");
        ResourceVersion version = ResourceVersion.of(object);
        if (!type.equals("BOOKMARK")) {
          take(KubeClient.typed(object, query.type()), version, type.equals("DELETED"));
        }
        seen.reach(version);
      }
      return true;
    } catch (IOException | UncheckedIOException _) {
      return false;
    }
  }

  private void take(ObjectNode object, ResourceVersion version, boolean isDeleted) {
    String key = keyOf(object);
    skipped.ifPresent(names -> ListReader.trim(object, names));
    T value = extract.apply(object);
    if (isDeleted) {
      seen.remove(key);
      values.remove(key);
      tell(() -> listener.removed(value));
    } else {
      seen.put(key, version);
      values.put(key, value);
      tell(() -> listener.updated(value));
    }
  }

  /** A listener's fault with one object must not keep the others from it. */
  private void tell(Runnable news) {
    try {
      if (!isClosed()) {
        news.run();
      }
    } catch (RuntimeException e) {
      report(e);
    }
  }

  private void report(RuntimeException fault) {
    if (isClosed()) {
      return;
    }
    if (fault instanceof WeirException failure) {
      listener.failed(failure);
    } else {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, fault);
    }
  }

  private static String keyOf(JsonNode object) {
    JsonNode metadata = object.path("metadata");
    return metadata.path("namespace").asText("") + "/" + metadata.path("name").asText("");
  }

  @Override
  public void close() {
    closed.countDown();
    cancelWatch();
  }

  private void cancelWatch() {
    WatchStream stream = open;
    if (stream != null) {
      stream.cancel();
    }
  }
}
