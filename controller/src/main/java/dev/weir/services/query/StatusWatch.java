package dev.weir.services.query;

import dev.weir.clients.kube.Informer;
import dev.weir.clients.kube.KubeClient;
import dev.weir.clients.kube.Query;
import dev.weir.clients.kube.ResourceVersion;
import dev.weir.services.query.Snapshot.Entry;
import dev.weir.services.query.Snapshot.Listing;
import dev.weir.values.fault.WeirException;
import dev.weir.values.manifest.ObjectId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A {@link StatusQuery} that watches keep current, so that following a cluster lists it no more.
 */
public final class StatusWatch implements AutoCloseable {
  /** Ages and pods change with no event on anything that is watched. */
  private static final Duration TICK = Duration.ofSeconds(5);

  /** A commit changes many objects in a burst. */
  private static final Duration BURST = Duration.ofMillis(500);

  /** One kind, which starts from what a list has found. */
  private final class Feed implements Informer.Listener<Entry> {
    private final Listing first;
    private final Map<ObjectId, Entry> entries = new ConcurrentHashMap<>();
    private final Optional<Informer<Entry>> informer;
    private volatile String failure = "";

    Feed(Listing first) {
      this.first = first;
      first.entries().forEach(entry -> entries.put(entry.id(), entry));
      this.informer = first.query().map(this::follow);
    }

    private Informer<Entry> follow(Query query) {
      return new Informer<>(kube, query, Entry::trimmed, this);
    }

    @Override
    public void updated(Entry entry) {
      if (!entry.equals(entries.put(entry.id(), entry))) {
        changes.release();
      }
    }

    @Override
    public void removed(Entry entry) {
      entries.remove(entry.id());
      changes.release();
    }

    @Override
    public void listed(List<Entry> all, ResourceVersion version) {
      entries.keySet().retainAll(Set.copyOf(all.stream().map(Entry::id).toList()));
      failure = "";
      changes.release();
    }

    @Override
    public void failed(WeirException cause) {
      failure = WeirException.messageOf(cause);
      changes.release();
    }

    Listing listing() {
      return new Listing(first.type(), first.query(), List.copyOf(entries.values()));
    }
  }

  private final KubeClient kube;
  private final String ownNamespace;
  private final StatusQuery query;
  private final Semaphore changes = new Semaphore(1);
  private final List<Feed> feeds = new ArrayList<>();
  private Set<String> instanceKinds = Set.of();

  StatusWatch(KubeClient kube, String ownNamespace, StatusQuery query) {
    this.kube = kube;
    this.ownNamespace = ownNamespace;
    this.query = query;
  }

  /** The status, at first at once, and then as soon as it may have changed. */
  public ClusterStatus next() throws InterruptedException {
    if (feeds.isEmpty()) {
      start();
    } else if (changes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
      Thread.sleep(BURST);
    }
    changes.drainPermits();
    if (!Snapshot.instanceKindsOf(listings()).equals(instanceKinds)) {
      start();
    }
    List<String> notes =
        feeds.stream()
            .map(feed -> feed.failure)
            .filter(failure -> !failure.isEmpty())
            .limit(1)
            .map(failure -> "This may be out of date: " + failure)
            .toList();
    return query.of(new Snapshot(listings()), notes);
  }

  private List<Listing> listings() {
    return feeds.stream().map(Feed::listing).toList();
  }

  private void start() {
    Snapshot first = Snapshot.read(kube, new Kinds(kube.discovery()), ownNamespace, true);
    close();
    instanceKinds = Snapshot.instanceKindsOf(first.listings());
    first.listings().forEach(listing -> feeds.add(new Feed(listing)));
  }

  @Override
  public void close() {
    feeds.forEach(feed -> feed.informer.ifPresent(Informer::close));
    feeds.clear();
  }
}
