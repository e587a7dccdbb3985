package dev.weir.services.query;

import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceType;
import dev.weir.services.cluster.Parallel;
import dev.weir.services.query.Snapshot.Listing;
import dev.weir.values.fault.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Snapshot} that watches keep current, one for each kind, however many read it.
 *
 * <p>One thread opens and closes the watches, as kinds and rights come and go, and publishes them
 * together. It never gives up: while the API server is down, readers get what was last known.
 */
final class ClusterWatch implements AutoCloseable {
  /** Ages and pods change with no event on anything that is watched, so readers look this often. */
  static final Duration TICK = Duration.ofSeconds(5);

  /** How often to ask which kinds there are. It takes two requests with empty answers. */
  private static final Duration DISCOVERY = Duration.ofSeconds(5);

  /** How often to try a list that was forbidden. */
  private static final Duration RETRY = Duration.ofSeconds(30);

  /**
   * The cluster at one moment.
   *
   * @param failure why it may be out of date
   */
  record Moment(Kinds kinds, Snapshot snapshot, Optional<String> failure) {
    /** For those whose rights the watches have. */
    List<String> notes() {
      List<String> notes = new ArrayList<>(snapshot.gaps());
      failure.ifPresent(why -> notes.addFirst("This may be out of date: " + why));
      return notes;
    }
  }

  /** A kind, with no watch if it may not be listed, and when a wider list was last tried. */
  private record Followed(ResourceType type, Optional<KindWatch> watch, Instant tried) {
    Listing listing() {
      return watch
          .map(KindWatch::listing)
          .orElseGet(() -> new Listing(type, Optional.empty(), List.of()));
    }
  }

  private record Watches(Kinds kinds, List<Followed> all) {}

  private final KubeClient kube;
  private final String ownNamespace;
  private final Runnable onChange;
  private final AtomicLong changes = new AtomicLong();
  private final Signal kindsMayDiffer = new Signal();
  private final CountDownLatch firstAttempt = new CountDownLatch(1);

  /** By {@link Kinds#nameOf}. Only the thread that keeps the watches uses it. */
  private final Map<String, Followed> followed = new HashMap<>();

  private volatile @Nullable Watches published;
  private volatile Optional<WeirException> trouble = Optional.empty();
  private volatile boolean isClosed;
  private @Nullable Snapshot snapshot;
  private long snapshotAt;

  /**
   * Starts in the background.
   *
   * @param ownNamespace where to watch a kind that may not be listed in the whole cluster
   * @param onChange must not block
   */
  ClusterWatch(KubeClient kube, String ownNamespace, Runnable onChange) {
    this.kube = kube;
    this.ownNamespace = ownNamespace;
    this.onChange = onChange;
    Thread.ofVirtual().name("keep watches").start(this::run);
  }

  /** Grows whenever {@link #now} may give something else. */
  long changes() {
    return changes.get();
  }

  /** Waits for the first lists, and throws if there is nothing to show. */
  Moment now() throws InterruptedException {
    firstAttempt.await();
    synchronized (this) {
      long at = changes();
      Watches watches = published;
      if (watches == null) {
        throw trouble.orElseGet(() -> new WeirException("the watches have been closed"));
      }
      if (snapshot == null || snapshotAt != at) {
        snapshot = new Snapshot(watches.all().stream().map(Followed::listing).toList());
        snapshotAt = at;
      }
      if (Snapshot.isRefused(snapshot.listings())) {
        throw watches.kinds().ofFlux().isEmpty()
            ? Snapshot.notInstalled(kube)
            : Snapshot.refusal(ownNamespace);
      }
      Optional<String> failure =
          watches.all().stream()
              .flatMap(each -> each.watch().flatMap(KindWatch::failure).stream())
              .findFirst()
              .or(() -> trouble.map(WeirException::messageOf));
      return new Moment(watches.kinds(), snapshot, failure);
    }
  }

  private void changed() {
    changes.incrementAndGet();
    onChange.run();
  }

  private void run() {
    try {
      while (!isClosed) {
        long seen = kindsMayDiffer.count();
        attempt();
        firstAttempt.countDown();
        // Stacks change in bursts.
        Thread.sleep(Duration.ofMillis(250));
        kindsMayDiffer.await(seen, published == null ? Duration.ofSeconds(1) : DISCOVERY);
      }
    } catch (InterruptedException _) {
      // It ends as if it were closed.
    } finally {
      firstAttempt.countDown();
      followed.values().forEach(each -> each.watch().ifPresent(KindWatch::close));
    }
  }

  private void attempt() {
    Optional<WeirException> before = trouble;
    try {
      trouble = adjust(new Kinds(kube.discovery()));
    } catch (WeirException e) {
      trouble = Optional.of(e);
    } catch (RuntimeException e) {
      trouble = Optional.of(new WeirException("internal error in the watches: " + e, e));
    }
    if (before.isPresent() != trouble.isPresent()) {
      changed();
    }
  }

  /** Gives the first failure. One kind that fails, as with a broken webhook, stops no other. */
  private Optional<WeirException> adjust(Kinds kinds) {
    List<ResourceType> wanted = new ArrayList<>(Snapshot.typesOf(kinds, true));
    List<WeirException> failures = new ArrayList<>(follow(wanted));
    List<ResourceType> instances =
        Snapshot.instanceTypesOf(
            followed.values().stream()
                .filter(each -> each.type().kind().equals("Stack"))
                .map(Followed::listing)
                .toList(),
            kinds);
    failures.addAll(follow(instances));
    wanted.addAll(instances);
    List<Followed> all = new ArrayList<>();
    wanted.stream()
        .flatMap(type -> Optional.ofNullable(followed.get(Kinds.nameOf(type))).stream())
        .forEach(all::add);
    for (Followed other : List.copyOf(followed.values())) {
      if (all.contains(other)) {
        continue;
      }
      // An API server that has just started may not yet name every kind that it serves.
      if (kinds.exactly(Kinds.nameOf(other.type())).isEmpty()
          && other.watch().filter(watch -> !watch.isLost()).isPresent()) {
        all.add(other);
      } else {
        followed.remove(Kinds.nameOf(other.type()));
        other.watch().ifPresent(KindWatch::close);
      }
    }
    Watches before = published;
    if (failures.isEmpty()
        || all.stream()
            .anyMatch(each -> each.watch().isPresent() && !Snapshot.isWorkload(each.type()))) {
      published = new Watches(kinds, List.copyOf(all));
      if (before == null || !before.all().equals(all)) {
        changed();
      }
    }
    return failures.stream().findFirst();
  }

  private List<WeirException> follow(List<ResourceType> types) {
    Instant now = Instant.now();
    Parallel.Results<Followed> results =
        Parallel.map(
            types.stream().filter(type -> !untried(type, now).isEmpty()).toList(),
            type ->
                new Followed(
                    type,
                    KindWatch.open(kube, untried(type, now), () -> changedIn(type))
                        .or(() -> soundWatchOf(type)),
                    now));
    for (Followed each : results.values()) {
      Followed old = followed.put(Kinds.nameOf(each.type()), each);
      if (old != null && !old.watch().equals(each.watch())) {
        old.watch().ifPresent(KindWatch::close);
      }
    }
    return results.failures();
  }

  /** The lists that could show more of a kind than is watched, if it is time to try them. */
  private List<Query> untried(ResourceType type, Instant now) {
    List<Query> queries = Snapshot.queriesFor(type, ownNamespace);
    Followed known = followed.get(Kinds.nameOf(type));
    if (known == null
        || !known.type().equals(type)
        || known.watch().filter(KindWatch::isLost).isPresent()) {
      return queries;
    }
    return known.tried().plus(RETRY).isAfter(now)
        ? List.of()
        : queries.stream()
            .takeWhile(query -> !known.watch().map(KindWatch::query).equals(Optional.of(query)))
            .toList();
  }

  private Optional<KindWatch> soundWatchOf(ResourceType type) {
    return Optional.ofNullable(followed.get(Kinds.nameOf(type)))
        .filter(known -> known.type().equals(type))
        .flatMap(Followed::watch)
        .filter(watch -> !watch.isLost());
  }

  private void changedIn(ResourceType type) {
    changed();
    if (type.kind().equals("Stack") && firstAttempt.getCount() == 0) {
      kindsMayDiffer.raise();
    }
  }

  @Override
  public void close() {
    isClosed = true;
    kindsMayDiffer.raise();
  }
}
